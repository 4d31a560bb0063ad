"""The protocol, on pygls. All runs in one thread.

An edit only marks files as due. They are checked one at a time whenever no message is waiting, so a burst of keystrokes
costs one check. Garbage is collected in the pauses, so that the collector never stands between a key and its answer.
"""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import time
from collections.abc import Callable, Generator
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import from_fs_path, to_fs_path

from brogue.support.diagnostics import Diagnostic, Error, Position, diagnostics_to
from brogue.support.version import VERSION
from brogue.tools.lsp import colours, completion, hovers, navigation
from brogue.tools.lsp.texts import Text, range_of
from brogue.tools.lsp.workspace import DEFINING_ENDINGS, Settings, Workspace, is_defining, is_table

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_MOST_PROBLEMS = 200
_SHORTEST_WAIT, _LONGEST_WAIT, _PAUSE = 0.001, 0.02, 0.5  # seconds
_MOST_UNCOLLECTED = 8  # checks
_DEFINING_FILES = f"**/*.{{{','.join(ending[1:] for ending in DEFINING_ENDINGS)}}}"
_LEGEND = types.SemanticTokensLegend(colours.LEGEND, [])
_log = logging.getLogger(__name__)


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        """pygls would apply the edit line by line, and takes form feeds and the like for line breaks."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


def _is_fault(record: logging.LogRecord) -> bool:
    """pygls logs a refusal, such as that of a name that is taken, with a traceback."""
    return not record.exc_info or record.exc_info[0] is not JsonRpcException


class Server:
    def __init__(self, settings: Settings) -> None:
        self.lsp = LanguageServer("brogue", VERSION, protocol_cls=_Protocol)
        self.files = Workspace(settings, self._warn)
        self.status = 1  # the protocol wants 0 only after a `shutdown`
        self._due: dict[str, None] = {}  # URIs
        self._timer: asyncio.TimerHandle | None = None
        self._wait = _SHORTEST_WAIT
        self._uncollected = 0
        self._warned: set[str] = set()
        self._is_watching = False
        self._has_asked_for_buffers = False
        self._register()

    def run(self, reader: BinaryIO, writer: BinaryIO) -> int:
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)
        gc.collect()
        gc.freeze()
        gc.disable()
        self.lsp.start_io(reader, writer)
        return self.status

    @property
    def _encoding(self) -> str:
        """The units of the editor's columns."""
        return types.PositionEncodingKind(self.lsp.workspace.position_encoding).value

    def _register(self) -> None:
        def on(method: str, handler: Callable[[Any], object], options: object = None) -> None:
            self.lsp.feature(method, options)(lambda params: handler(params))  # pygls sets attributes on it

        def on_text(method: str, handler: Callable[[Text, Any], object], options: object = None) -> None:
            on(method, lambda params: self._answer(handler, params), options)

        on(types.INITIALIZE, self._take_folders)
        on(types.INITIALIZED, self._watch_files)
        on(types.SHUTDOWN, self._shut_down)
        on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._take_folders)
        on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._reload)
        on(types.TEXT_DOCUMENT_DID_OPEN, self._open)
        on(types.TEXT_DOCUMENT_DID_CHANGE, self._change)
        on(types.TEXT_DOCUMENT_DID_SAVE, self._reload)
        on(types.TEXT_DOCUMENT_DID_CLOSE, self._close)
        on_text(types.TEXT_DOCUMENT_HOVER, self._hover)
        on_text(types.TEXT_DOCUMENT_DEFINITION, self._definition)
        on_text(types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions(completion.TRIGGERS))
        on_text(types.TEXT_DOCUMENT_REFERENCES, self._references)
        on_text(types.TEXT_DOCUMENT_PREPARE_RENAME, self._prepare_rename)
        on_text(types.TEXT_DOCUMENT_RENAME, self._rename)
        on_text(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._outline)
        on_text(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, self._colours, _LEGEND)
        on_text(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, self._colours, _LEGEND)

    def _shut_down(self, params: None) -> None:
        self.status = 0
        self._due.clear()

    def _take_folders(self, params: object) -> None:
        workspace = self.lsp.workspace
        folders = [to_fs_path(each.uri) for each in workspace.folders.values()] or [workspace.root_path]
        self.files.roots = [os.path.normpath(each) for each in folders if each and os.path.isdir(each)]
        self.files.reload()
        self._mark(None, True)

    def _ask_for(self, options: dict[str, object]) -> None:
        self.lsp.client_register_capability(
            types.RegistrationParams([types.Registration(method, method, each) for method, each in options.items()])
        )

    def _watch_files(self, params: object) -> None:
        able = self.lsp.client_capabilities.workspace
        if able and able.did_change_watched_files and able.did_change_watched_files.dynamic_registration:
            patterns = [_DEFINING_FILES, *(f"**/{os.path.basename(path)}" for path in self.files.settings.loads)]
            watchers = [{"globPattern": each} for each in patterns]
            self._ask_for({types.WORKSPACE_DID_CHANGE_WATCHED_FILES: {"watchers": watchers}})
            self._is_watching = True

    def _ask_for_buffers(self) -> None:
        """LLVM's VS Code extension sends the server of .mlir files no others, unless it is asked to."""
        able = self.lsp.client_capabilities.text_document
        if able and able.synchronization and able.synchronization.dynamic_registration:
            options = {"documentSelector": [{"scheme": "file", "pattern": _DEFINING_FILES}], "syncKind": 1}
            methods = types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE
            self._ask_for(dict.fromkeys(methods, options))
        self._has_asked_for_buffers = True

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        path = to_fs_path(item.uri) or item.uri
        text = Text(item.uri, path, item.text, item.version, self._encoding)
        self._mark(text.uri, self.files.put(text))
        if not is_defining(path) and not self._has_asked_for_buffers:
            self._ask_for_buffers()

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        text, version = self.files.texts.get(params.text_document.uri), params.text_document.version
        if text is None or (version == text.version and is_defining(text.path)):  # it may be registered twice
            return
        for change in params.content_changes:
            text = text.edited(change, version)
        self._mark(text.uri, self.files.put(text))

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._due.pop(uri, None)
        self._mark(None, self.files.close(uri))
        self.lsp.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _reload(self, params: types.DidChangeWatchedFilesParams | types.DidSaveTextDocumentParams) -> None:
        """If the editor watches no files, any save is the time to look at the disk again."""
        is_save = isinstance(params, types.DidSaveTextDocumentParams)
        changes = [params.text_document] if isinstance(params, types.DidSaveTextDocumentParams) else params.changes
        loaded = tuple(f"/{os.path.basename(path)}" for path in self.files.settings.loads)
        paths = [to_fs_path(each.uri) or "" for each in changes]
        if (is_save and not self._is_watching) or any(is_defining(each) or each.endswith(loaded) for each in paths):
            self.files.reload()
            self._mark(None, True)

    def _mark(self, uri: str | None, is_for_all: bool) -> None:
        """The .mlir files come first, since a .td file takes longer."""
        texts = self.files.texts
        uris = [*([] if uri is None else [uri]), *self._due, *(texts if is_for_all else ())]
        shown = [each for each in uris if is_table(texts[each].path) or not is_defining(texts[each].path)]
        self._due = dict.fromkeys(sorted(shown, key=lambda each: is_table(texts[each].path)))
        self._schedule()

    def _schedule(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        delay, step = (self._wait, self._check_next) if self._due else (_PAUSE, self._collect)
        self._timer = asyncio.get_running_loop().call_later(delay, step)

    def _collect(self) -> None:
        self._uncollected = 0
        gc.collect()

    def _check_next(self) -> None:
        if not self._due:
            return
        text, started = self.files.texts[next(iter(self._due))], time.monotonic()
        del self._due[text.uri]
        problems, expected = self._problems(text)
        problems = sorted(problems, key=lambda each: each in expected)[:_MOST_PROBLEMS]
        made = [self._diagnostic(text, each, each in expected) for each in problems]
        shown = list({repr(each): each for each in made}.values())  # each op of a broken dialect gives its error
        self.lsp.text_document_publish_diagnostics(types.PublishDiagnosticsParams(text.uri, shown, text.version))
        self._wait = min(max((time.monotonic() - started) / 30, _SHORTEST_WAIT), _LONGEST_WAIT)
        self._uncollected += 1
        if self._uncollected >= _MOST_UNCOLLECTED:
            self._collect()
        self._schedule()

    def _problems(self, text: Text) -> tuple[list[Diagnostic], set[Diagnostic]]:
        try:
            with self.files.buffers():
                if is_table(text.path):
                    return self.files.tables(text).problems(), set()
                checked = self.files.checked(text)
                return checked.problems, checked.expected
        except Error as error:
            return error.diagnostics, set()
        except Exception as fault:
            _log.exception("cannot check %s", text.path)
            return [Diagnostic("error", f"brogue cannot check this file ({type(fault).__name__}: {fault})")], set()

    def _diagnostic(self, text: Text, problem: Diagnostic, is_expected: bool) -> types.Diagnostic:
        """One about another file, such as a dialect's, is shown at the top, and leads there."""
        notes, message = list(problem.notes), problem.message
        place = None if problem.position is None else self._location(problem.position)
        if place is None or place.uri != text.uri:
            notes += [] if place is None else [Diagnostic("note", "it is here", problem.position)]
            place = text.location(*text.line_around(0))
        related = []
        for note in notes:
            there = None if note.position is None else self._location(note.position)
            if there is None or there == place:
                message += f"\n{note.message}"
            else:
                related.append(types.DiagnosticRelatedInformation(there, note.message))
        severity = _SEVERITIES.get(problem.severity, types.DiagnosticSeverity.Information)
        return types.Diagnostic(
            place.range,
            f"as the test expects: {message}" if is_expected else message,
            types.DiagnosticSeverity.Hint if is_expected else severity,
            source="brogue",
            related_information=related or None,
        )

    def _location(self, position: Position) -> types.Location | None:
        """An open file keeps the URI that the editor gave it."""
        texts = self.files.texts.values()
        text = next((each for each in texts if each.path == position.file), None)
        if text is None and os.path.isfile(position.file):
            real = os.path.realpath(position.file)
            text = next((each for each in texts if os.path.realpath(each.path) == real), None)
        elif text is None:
            return None
        extent = range_of(position, self._encoding, text is not None and text.has_bom)
        return types.Location(str(from_fs_path(os.path.abspath(position.file))) if text is None else text.uri, extent)

    def _warn(self, problem: Diagnostic) -> None:
        """About the settings. Each file's trouble is shown once, and not at each keystroke in it."""
        subject = problem.message if problem.position is None else problem.position.file
        if subject not in self._warned:
            self._warned.add(subject)
            message = f"brogue: {problem.render().splitlines()[0]}"
            self.lsp.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def _answer(self, handler: Callable[[Text, Any], object], params: Any) -> object:
        text = self.files.texts.get(params.text_document.uri)
        serves_tables = handler in (self._hover, self._definition, self._complete)
        if text is None or (is_defining(text.path) and not (serves_tables and is_table(text.path))):
            return None
        self._schedule()
        with self.files.buffers(), diagnostics_to(lambda warning: None):
            try:
                return handler(text, params)
            except Error as error:
                if handler == self._rename:
                    raise JsonRpcException(error.message, types.LSPErrorCodes.RequestFailed.value) from None
                return None  # a dialect does not load, which the diagnostics tell

    def _hover(self, text: Text, params: types.HoverParams) -> types.Hover | None:
        offset = text.offset(params.position)
        if is_table(text.path):
            return self.files.tables(text).hover(offset)
        return hovers.hover(self.files.checked(text), offset)

    def _definition(self, text: Text, params: types.DefinitionParams) -> types.Location | None:
        offset = text.offset(params.position)
        if is_table(text.path):
            position = self.files.tables(text).definition(offset)
            return None if position is None else self._location(position)
        found = navigation.definition(self.files.checked(text), offset)
        return self._location(found) if isinstance(found, Position) else found

    def _complete(self, text: Text, params: types.CompletionParams) -> types.CompletionList:
        offset = text.offset(params.position)
        if is_table(text.path):
            return self.files.tables(text).complete(offset)
        return completion.complete(self.files.checked(text), offset)

    def _references(self, text: Text, params: types.ReferenceParams) -> list[types.Location]:
        offset = text.offset(params.position)
        return navigation.references(self.files.checked(text), offset, params.context.include_declaration)

    def _prepare_rename(self, text: Text, params: types.PrepareRenameParams) -> types.Range | None:
        return navigation.renamable(self.files.checked(text), text.offset(params.position))

    def _rename(self, text: Text, params: types.RenameParams) -> types.WorkspaceEdit:
        edits = navigation.rename(self.files.checked(text), text.offset(params.position), params.new_name)
        return types.WorkspaceEdit({text.uri: edits})

    def _outline(self, text: Text, params: object) -> list[types.DocumentSymbol]:
        return navigation.outline(self.files.checked(text))

    def _colours(self, text: Text, params: object) -> types.SemanticTokens:
        start, end = 0, len(text.text)
        if isinstance(params, types.SemanticTokensRangeParams):
            start, end = text.offset(params.range.start), text.offset(params.range.end)
        return types.SemanticTokens(colours.colours(self.files.checked(text), start, end))
