"""As much of an editor as it takes to drive a language server, for the tests and the benchmark."""

import json
import subprocess
from pathlib import Path


class Refusal(Exception):
    """The server has answered a request with an error."""


class Editor:
    """Places are given by a piece of a file's text, in which `|` may mark the cursor. Columns count UTF-16 units."""

    def __init__(self, command, root, capabilities=None):
        self.root = Path(root)
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root)
        self.texts, self.versions, self.published, self.received = {}, {}, {}, []
        self.count = 0
        start = {"processId": None, "rootUri": self.root.as_uri(), "capabilities": capabilities or {}}
        self.capabilities = self.request("initialize", start)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        with self.process:
            self.process.kill()

    def quit(self):
        self.request("shutdown", None)
        self.notify("exit", None)
        return self.process.wait(30)

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.strip().split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
        message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif "method" in message:
            self.received.append(message)
            if "id" in message:
                self.send({"id": message["id"], "result": None})
        return message

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def request(self, method, params):
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        while "method" in (answer := self.receive()):
            pass
        if "error" in answer:
            raise Refusal(answer["error"]["message"])
        return answer["result"]

    def uri(self, name):
        return (self.root / name).as_uri()

    def open(self, name, text=None):
        self.texts[name] = (self.root / name).read_bytes().decode() if text is None else text
        self.versions[name] = self.versions.get(name, 0) + 1
        item = {"uri": self.uri(name), "languageId": "", "version": self.versions[name], "text": self.texts[name]}
        self.published.clear()
        self.notify("textDocument/didOpen", {"textDocument": item})

    def close(self, name):
        self.published.clear()
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def position(self, name, offset):
        text = self.texts[name]
        line = text[text.rfind("\n", 0, offset) + 1 : offset]
        return {"line": text.count("\n", 0, offset), "character": len(line.encode("utf-16-le")) // 2}

    def offset(self, name, position):
        lines = self.texts[name].split("\n")
        head = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position["line"]]) + len(head)

    def text_in(self, name, extent):
        return self.texts[name][self.offset(name, extent["start"]) : self.offset(name, extent["end"])]

    def replace(self, name, old, new):
        start = self.texts[name].index(old)
        extent = {"start": self.position(name, start), "end": self.position(name, start + len(old))}
        self.texts[name] = self.texts[name].replace(old, new, 1)
        self.versions[name] += 1
        document = {"uri": self.uri(name), "version": self.versions[name]}
        self.published.clear()
        takes_ranges = self.capabilities["textDocumentSync"]["change"] == 2  # LLVM's server wants the whole text
        changes = [{"range": extent, "text": new} if takes_ranges else {"text": self.texts[name]}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def diagnostics(self, name):
        """Waits for those of the file's latest version that come after the last edit of any file."""
        while self.published.get(self.uri(name), {}).get("version") != self.versions[name]:
            self.receive()
        return self.published[self.uri(name)]["diagnostics"]

    def ask(self, method, name, place=None, **more):
        params = {"textDocument": {"uri": self.uri(name)}, **more}
        if place is not None:
            offset = self.texts[name].index(place.replace("|", "")) + max(place.find("|"), 0)
            params["position"] = self.position(name, offset)
        return self.request(f"textDocument/{method}", params)
