# /// script
# requires-python = "==3.13.*"
# dependencies = ["gensim"]
# ///
"""gensim's skip-gram, from JSON to JSON. It has a Python of its own, as gensim has no build for 3.14."""

import json
import sys

from gensim.models import Word2Vec

job = json.load(sys.stdin)
model = Word2Vec(job["sentences"], sg=1, min_count=1, seed=0, **job["settings"])
json.dump(model.wv[job["words"]].tolist(), sys.stdout)
