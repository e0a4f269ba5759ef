"""The dashboard: its pages, and the server that runs them."""

import streamlit as st

from pages.server import startup
from pages.state import served
from pages.static import frontend

# The folder in `pages/` that holds its page.py, which is also its address; its title; its icon.
PAGES = (
    ("compare", "Compare", "compare_arrows"),
    ("data", "Data", "table"),
    ("items", "Items", "search"),
    ("map", "Map", "scatter_plot"),
    ("clusters", "Clusters", "account_tree"),
    ("rows", "Rows", "shopping_basket"),
    ("lab", "Kernel lab", "tune"),
    ("learn", "Learn", "school"),
)
# Drawn here, because Streamlit fetches a named icon from an outside host.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<circle cx="4.5" cy="5" r="4" fill="#14997a"/>'
    '<circle cx="11.5" cy="11" r="4" fill="#8c6bd1"/></svg>'
)


def main() -> None:
    st.set_page_config(page_title="icdcore", page_icon=ICON, layout="wide")
    home = PAGES[0][0]
    pages = [
        st.Page(
            f"pages/{name}/page.py",
            title=title,
            url_path=name,
            icon=f":material/{icon}:",
            default=name == home,
        )
        for name, title, icon in PAGES
    ]
    page = st.navigation(pages, position="top")
    frontend.preload()
    startup.open_page()

    # This brings in the scientific stack, which `startup` has been loading while the browser connected.
    from pages.widgets import frame

    frame.show(page.url_path or home, page.run)


def apologise(_: Exception) -> bool:
    st.error(
        "Something went wrong in icdcore. The details are in the terminal that started it.", title="Fault"
    )
    return True


# Passing `main` keeps Streamlit from taking `pages/` for its old automatic navigation on a deep link.
app = st.App(
    main,
    routes=[*startup.ROUTES, *served.ROUTES],
    middleware=startup.MIDDLEWARE,
    lifespan=startup.lifespan,
    on_script_error=apologise,
)

if __name__ == "__main__":  # Under Streamlit's test runner.
    main()
