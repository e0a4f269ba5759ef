"""A visitor without a browser, speaking Streamlit's protocol. Thirty browsers would time only themselves."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urljoin

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect


class Client:
    def __init__(self, url: str, socket: ClientConnection, query: str) -> None:
        self.url, self.socket, self.query = url, socket, query
        self.session = self.page = ""
        self.pages: dict[str, str] = {}
        self.elements: list[Any] = []

    def run(self, page: str | None = None, widget: WidgetState | None = None) -> None:
        """Have the page run, and wait for its last element."""
        self.page = self.page if page is None else page
        message = BackMsg()
        message.rerun_script.query_string = self.query
        message.rerun_script.page_name = self.page
        message.rerun_script.page_script_hash = self.pages.get(self.page, "")
        message.rerun_script.widget_states.widgets.extend([widget] if widget else [])
        self.socket.send(message.SerializeToString())
        self.elements = []
        while not (reply := self._receive()).HasField("script_finished") or reply.script_finished:
            if reply.HasField("new_session"):
                self.session = reply.new_session.initialize.session_id or self.session
            elif reply.HasField("navigation"):
                self.pages = {p.url_pathname: p.page_script_hash for p in reply.navigation.app_pages}
            elif reply.delta.HasField("new_element"):
                self.elements.append(reply.delta.new_element)

    @property
    def sent(self) -> bytes:
        return b"".join(element.SerializeToString() for element in self.elements)

    def component(self, key: str) -> Any:
        return next(
            e.bidi_component for e in self.elements if e.bidi_component.id.rstrip("-").endswith(f"-{key}")
        )

    def slide(self, key: str, value: str) -> None:
        events = f"$$STREAMLIT_INTERNAL_KEY_{self.component(key).id}__events"
        self.run(
            widget=WidgetState(id=events, json_trigger_value=json.dumps([{"event": "move", "value": value}]))
        )

    def upload(self, name: str, data: bytes) -> None:
        message = BackMsg()
        request = message.file_urls_request
        request.request_id, request.session_id = "upload", self.session
        request.file_names.append(name)
        self.socket.send(message.SerializeToString())
        while not (reply := self._receive()).HasField("file_urls_response"):
            pass
        (addresses,) = reply.file_urls_response.file_urls
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            target = urljoin(self.url, addresses.upload_url)
            http.put(target, files={"file": (name, data)}, headers={"X-Xsrftoken": token}).raise_for_status()
        widget = WidgetState(
            id=next(e.file_uploader.id for e in self.elements if "upload-sidebar" in e.file_uploader.id)
        )
        file = widget.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=addresses.file_id
        )
        file.file_urls.CopyFrom(addresses)
        self.run(widget=widget)

    def _receive(self) -> ForwardMsg:
        data = self.socket.recv(timeout=600)
        assert isinstance(data, bytes)
        return ForwardMsg.FromString(data)


@contextmanager
def open_tab(url: str, query: str = "") -> Iterator[Client]:
    address = url.replace("http", "ws") + "/_stcore/stream"
    with connect(
        address, subprotocols=["streamlit"], max_size=None, proxy=None, ping_interval=None
    ) as socket:
        yield Client(url, socket, query)
