"""A simulated supermarket whose groups, substitutes and complements are known.

A shopper comes on one or two missions. A mission is a list of needs, each met with some chance by one of
the products that can meet it. So products that meet the same need are substitutes, and products of the
same mission are complements.
"""

import numpy as np

from icdcore.common.errors import require_whole
from icdcore.groups import Groups
from icdcore.table import Table

DEPARTMENTS = {
    "Drinks": {
        "Soft drinks": ["Coke", "Pepsi", "RC Cola", "Orange juice", "Apple juice"],
        "Beer and wine": ["Lager", "Pale ale", "Red wine", "White wine"],
    },
    "Snacks": {
        "Salty snacks": ["Chips", "Pretzels", "Popcorn", "Peanuts", "Salsa"],
        "Sweets": ["Chocolate", "Cookies", "Ice cream"],
    },
    "Breakfast": {
        "Bread and cereal": ["White bread", "Wholemeal bread", "Cornflakes", "Muesli"],
        "Spreads": ["Jam", "Honey"],
        "Hot drinks": ["Coffee", "Tea"],
    },
    "Barbecue": {
        "Grill": ["Sausages", "Burgers", "Buns", "Charcoal"],
        "Sauces": ["Mustard", "Ketchup"],
    },
    "Dinner": {
        "Italian": ["Spaghetti", "Penne", "Tomato sauce", "Pesto", "Parmesan"],
        "Ready meals": ["Frozen pizza", "Garlic bread"],
    },
    "Produce": {
        "Vegetables": ["Lettuce", "Tomatoes", "Cucumber", "Onions", "Carrots"],
        "Fruit": ["Apples", "Bananas", "Oranges"],
    },
    "Dairy and baking": {
        "Dairy": ["Whole milk", "Skimmed milk", "Butter", "Margarine", "Yogurt", "Eggs"],
        "Baking": ["Flour", "Sugar", "Baking powder"],
    },
    "Household": {
        "Cleaning": ["Washing powder", "Laundry liquid", "Dish soap", "Sponges"],
        "Paper": ["Toilet paper", "Kitchen roll"],
    },
}

# Each need that several products meet, with their shares. Any other need is one product.
SUBSTITUTES = {
    "cola": {"Coke": 0.53, "Pepsi": 0.38, "RC Cola": 0.09},
    "juice": {"Orange juice": 0.65, "Apple juice": 0.35},
    "beer": {"Lager": 0.7, "Pale ale": 0.3},
    "wine": {"Red wine": 0.6, "White wine": 0.4},
    "bread": {"White bread": 0.55, "Wholemeal bread": 0.45},
    "cereal": {"Cornflakes": 0.6, "Muesli": 0.4},
    "spread": {"Jam": 0.65, "Honey": 0.35},
    "hot drink": {"Coffee": 0.6, "Tea": 0.4},
    "pasta": {"Spaghetti": 0.6, "Penne": 0.4},
    "pasta sauce": {"Tomato sauce": 0.7, "Pesto": 0.3},
    "milk": {"Whole milk": 0.6, "Skimmed milk": 0.4},
    "fat": {"Butter": 0.65, "Margarine": 0.35},
    "detergent": {"Washing powder": 0.5, "Laundry liquid": 0.5},
}

# Each mission's share of the trips, and the chance of each of its needs.
# fmt: off
MISSIONS = {
    "party": (0.11, {"cola": 0.6, "Chips": 0.75, "Salsa": 0.45, "beer": 0.55, "Pretzels": 0.4,
                     "Peanuts": 0.4, "wine": 0.2}),
    "film night": (0.09, {"cola": 0.65, "Popcorn": 0.6, "Chips": 0.45, "Chocolate": 0.5, "Ice cream": 0.4,
                          "Cookies": 0.35}),
    "quick supper": (0.08, {"cola": 0.6, "Frozen pizza": 0.85, "Garlic bread": 0.5, "Ice cream": 0.25,
                            "beer": 0.15}),
    "barbecue": (0.11, {"Sausages": 0.7, "Burgers": 0.55, "Buns": 0.7, "Mustard": 0.5, "Ketchup": 0.5,
                        "Charcoal": 0.35, "beer": 0.35, "cola": 0.35, "Onions": 0.2, "Chips": 0.15}),
    "breakfast": (0.19, {"milk": 0.65, "bread": 0.65, "cereal": 0.5, "hot drink": 0.45, "spread": 0.35,
                         "juice": 0.35, "fat": 0.3, "Yogurt": 0.25, "Eggs": 0.2, "Bananas": 0.15}),
    "pasta night": (0.11, {"pasta": 0.85, "pasta sauce": 0.75, "Parmesan": 0.5, "wine": 0.35,
                           "Garlic bread": 0.2, "Onions": 0.2, "Tomatoes": 0.15}),
    "fresh food": (0.14, {"Lettuce": 0.5, "Tomatoes": 0.6, "Cucumber": 0.45, "Carrots": 0.4, "Onions": 0.35,
                          "Apples": 0.5, "Bananas": 0.5, "Oranges": 0.35, "Yogurt": 0.15}),
    "baking": (0.08, {"Flour": 0.75, "Sugar": 0.65, "Eggs": 0.7, "fat": 0.6, "Baking powder": 0.4,
                      "milk": 0.35, "Chocolate": 0.2}),
    "housekeeping": (0.09, {"detergent": 0.6, "Toilet paper": 0.65, "Kitchen roll": 0.45, "Dish soap": 0.5,
                            "Sponges": 0.3}),
}
# fmt: on

SECOND_MISSION = 0.3
SECOND_BRAND = 0.03
IMPULSE_BUYS = 0.35


def supermarket(seed: int = 0, baskets: int = 4000) -> Table:
    """Simulated baskets, with each product's department and shelf as its groups."""
    require_whole("seed", seed, 0)
    require_whole("baskets", baskets, 1)
    groups = {
        product: (department, shelf)
        for department, shelves in DEPARTMENTS.items()
        for shelf, products in shelves.items()
        for product in products
    }
    random = np.random.default_rng(seed)
    return Table.from_baskets((_trip(random) for _ in range(baskets)), groups=Groups(groups))


def _trip(random: np.random.Generator) -> list[str]:
    shares = {name: share for name, (share, _) in MISSIONS.items()}
    needs: set[str] = set()
    while not needs:
        # Some shoppers only top up, and some buy the whole list.
        thoroughness = random.uniform(0.5, 1.25)
        for _ in range(1 + (random.random() < SECOND_MISSION)):
            chances = MISSIONS[_draw(random, shares)][1]
            needs.update(need for need, chance in chances.items() if random.random() < chance * thoroughness)
    while random.random() < IMPULSE_BUYS:
        needs.add(_draw(random, MISSIONS[_draw(random, shares)][1]))
    products: set[str] = set()
    for need in sorted(needs):
        brands = SUBSTITUTES.get(need, {need: 1.0})
        products.update(_draw(random, brands) for _ in range(1 + (random.random() < SECOND_BRAND)))
    return sorted(products)


def _draw(random: np.random.Generator, weights: dict[str, float]) -> str:
    bounds = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(bounds, random.random() * bounds[-1]))]
