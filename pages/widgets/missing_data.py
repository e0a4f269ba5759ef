"""What a page shows while the chosen data is not here."""

import streamlit as st

from icdcore import samples
from icdcore.common.errors import InputError
from pages.state import sources
from pages.widgets import text
from pages.widgets.uploads import uploader


def show() -> None:
    name = sources.choice().value
    if name == sources.OWN:
        text.page_title("Which file?")
        linked = sources.awaited()
        text.say(
            f"This link was made on the file “{linked}”. Upload it to restore the view."
            if linked
            else "Upload baskets, a till export, a 0/1 table, a survey or a saved project."
        )
        uploader("Your file", "missing")
        return
    sample = samples.SAMPLES[name]
    text.page_title(sample.title, sample.credit)
    text.say(f"{sample.description} It is public data, and is downloaded once.")
    download_button(name)


def download_button(name: str) -> None:
    if st.button("Download", type="primary", icon=":material/download:"):
        try:
            sources.download(name)
        except InputError as error:
            text.error(str(error))
        else:
            st.rerun()
