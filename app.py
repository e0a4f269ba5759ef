"""The dashboard: navigation, and the sidebar that the pages share."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from icdcore.common.errors import InputError
from pages.parts import startup

# A page's address differs from its file's name, or Streamlit's test runner would skip this file.
PAGES = (
    ("compare.py", "Compare", "", "compare_arrows"),
    ("your_data.py", "Data", "data", "table"),
    ("item_details.py", "Items", "items", "search"),
    ("clustering.py", "Clusters", "clusters", "account_tree"),
    ("rows_and_segments.py", "Rows", "rows", "shopping_basket"),
    ("kernel_lab.py", "Kernel lab", "lab", "tune"),
    ("lessons.py", "Learn", "learn", "school"),
)
# Drawn here, because Streamlit fetches a named icon from an outside host.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<circle cx="4.5" cy="5" r="4" fill="#14997a"/>'
    '<circle cx="11.5" cy="11" r="4" fill="#8c6bd1"/></svg>'
)


def main() -> None:
    st.set_page_config(page_title="icdcore", page_icon=ICON, layout="wide")
    pages = [
        st.Page(f"pages/{file}", title=title, url_path=path, icon=f":material/{icon}:", default=not path)
        for file, title, path, icon in PAGES
    ]
    page = st.navigation(pages, position="top")
    startup.open_page()

    # These bring in the scientific stack, which `startup` has been loading while the browser connected.
    from pages.parts import links, settings, sidebar, sources, text

    links.follow()
    messages = st.empty()
    try:
        if page.url_path != "learn":  # The lessons bring their own data.
            sidebar.show()
        page.run()
    except InputError as error:
        text.notes(error.args, "error")
    with messages:
        if failure := sources.failure_message(page.url_path):
            text.error(failure)
        else:
            text.notes(settings.remarks(), "warning")
    settings.write_address()


def apologise(_: Exception) -> bool:
    st.error(
        "Something went wrong in icdcore. The details are in the terminal that started it.", title="Fault"
    )
    return True


# Passing `main` keeps Streamlit from taking `pages/` for its old automatic navigation on a deep link.
app = st.App(main, routes=startup.ROUTES, lifespan=startup.lifespan, on_script_error=apologise)

if get_script_run_ctx(suppress_warning=True):  # Under Streamlit's test runner.
    main()
