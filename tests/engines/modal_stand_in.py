"""Modal's server, on loopback, for the real SDK to talk to. Calls run the app's real class, through `.local()`.

It speaks the SDK's own gRPC messages. It builds no image, and has no GPU.
"""

import asyncio
import hashlib
import pickle
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from aiohttp import web
from grpclib import GRPCError, Status
from grpclib.const import Cardinality, Handler
from grpclib.server import Server
from modal._serialization import deserialize_data_format, serialize_data_format
from modal_proto import api_pb2 as api

CBOR = api.DATA_FORMAT_CBOR
Result = api.GenericResult

HANG = "hang"
"""The call stays in the queue."""
PREEMPT = "preempt"
"""The container is taken away when it has read the batch, and Modal runs the same input again."""
EXPIRE = "expire"


@dataclass
class Call:
    batch: dict
    outcome: asyncio.Task = None
    cancelled: bool = False


@dataclass
class Record:
    """What a test arranges, and what it sees afterwards."""

    container: object = None
    """An instance of the app's class. Without one, the app isn't deployed."""
    fates: list = field(default_factory=list)
    """For the next calls: HANG, PREEMPT, EXPIRE, a result's status, a gRPC status to refuse with, or an exception."""
    fates_by_width: dict = field(default_factory=dict)
    """The same, for the next calls that hold a page of that width."""
    lost_polls: int = 0
    calls: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    files: dict = field(default_factory=dict)

    def sent(self, kind):
        return [request for request in self.requests if isinstance(request, kind)]


class ModalStandIn:
    def __init__(self):
        self.record, self._blobs, self._calls = Record(), {}, []
        self._gpu = ThreadPoolExecutor(1)
        self._sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
        self.url, self._blob_url = (f"http://127.0.0.1:{sock.getsockname()[1]}" for sock in self._sockets)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()

    @property
    def environment(self):
        return {"MODAL_SERVER_URL": self.url, "MODAL_TOKEN_ID": "ak-test", "MODAL_TOKEN_SECRET": "as-test"}

    async def _start(self):
        self._server = Server([self])
        await self._server.start(sock=self._sockets[0])
        blobs = web.Application(client_max_size=2**28)
        blobs.router.add_put("/{id}", self._put_blob)
        await (runner := web.AppRunner(blobs)).setup()
        await web.SockSite(runner, self._sockets[1]).start()

    def __mapping__(self):
        """A method that isn't written out below gets an empty answer."""
        mapping = {}
        for method in api.DESCRIPTOR.services_by_name["ModalClient"].methods:
            request, response = method.input_type._concrete_class, method.output_type._concrete_class
            kind = Cardinality.UNARY_STREAM if method.server_streaming else Cardinality.UNARY_UNARY
            serve = self._serving(getattr(self, method.name, None), response)
            mapping[f"/modal.client.ModalClient/{method.name}"] = Handler(serve, kind, request, response)
        return mapping

    def _serving(self, answer, response):
        async def serve(stream):
            self.record.requests.append(request := await stream.recv_message())
            await stream.send_message(response(**(await answer(request) if answer else {})))

        return serve

    # Calling

    async def ClassGet(self, request):
        await self.FunctionGet(request)
        return {"class_id": "cs-1"}

    async def FunctionGet(self, request):
        if self.record.container is None or request.app_name != "verifield-ocr":
            raise GRPCError(Status.NOT_FOUND, "App not found")
        definition = {"ranked_functions": [{"function": {"function_name": "Ocr.*"}}]}
        return {"function_id": "fu-1", "handle_metadata": _class_metadata(), "function": definition}

    async def BlobCreate(self, request):
        self._blobs[name := f"bl-{len(self._blobs)}"] = None
        return {"blob_ids": [name], "upload_urls": {"items": [f"{self._blob_url}/{name}"]}}

    async def _put_blob(self, request):
        content = self._blobs[request.match_info["id"]] = await request.read()
        return web.Response(headers={"ETag": hashlib.md5(content).hexdigest()})

    async def FunctionMap(self, request):
        sent = request.pipelined_inputs[0].input
        assert (sent.method_name, sent.data_format) == ("read", CBOR)
        (batch,), _ = deserialize_data_format(sent.args or self._blobs[sent.args_blob_id], CBOR, None)
        waiting = [self.record.fates, *(self.record.fates_by_width.get(page["width"]) for page in batch["pages"])]
        fate = next((fates.pop(0) for fates in waiting if fates), None)
        if isinstance(fate, Status):
            raise GRPCError(fate, "Refused")
        call = Call(batch, asyncio.create_task(self._run(self.record, batch, fate)))
        self.record.calls.append(call)
        self._calls.append(call)
        return {"function_call_id": f"fc-{len(self._calls) - 1}", "pipelined_inputs": [{"input_id": "in-1"}]}

    async def _run(self, record, batch, fate):
        if fate == HANG:
            await asyncio.Event().wait()
        if fate == EXPIRE:
            return None
        if isinstance(fate, int):
            return {"result": {"status": fate}}
        if isinstance(fate, Exception):  # the SDK raises whatever a failed result holds
            result = {"status": Result.GENERIC_STATUS_FAILURE, "data": pickle.dumps(fate)}
            return {"result": result, "data_format": api.DATA_FORMAT_PICKLE}
        for _ in range(2 if fate == PREEMPT else 1):
            reply = await self._loop.run_in_executor(self._gpu, record.container.read.local, batch)
        result = {"status": Result.GENERIC_STATUS_SUCCESS, "data": serialize_data_format(reply, CBOR)}
        return {"result": result, "data_format": CBOR}

    async def FunctionGetOutputs(self, request):
        if self.record.lost_polls:
            self.record.lost_polls -= 1
            raise GRPCError(Status.RESOURCE_EXHAUSTED, "Busy")
        outcome = self._call(request).outcome
        await asyncio.wait([outcome], timeout=request.timeout)
        if not outcome.done():
            return {"num_unfinished_inputs": 1}
        if outcome.result() is None:
            await asyncio.sleep(request.timeout)
            return {}
        return {"outputs": [outcome.result()]}

    async def FunctionCallCancel(self, request):
        call = self._call(request)
        call.cancelled = True
        call.outcome.cancel()
        return {}

    def _call(self, request):
        return self._calls[int(request.function_call_id.removeprefix("fc-"))]

    # Deploying

    async def EnvironmentGetOrCreate(self, request):
        return {
            "environment_id": "en-1",
            "metadata": {"name": "main", "settings": {"image_builder_version": "2025.06"}},
        }

    async def AppCreate(self, request):
        return {"app_id": "ap-1"}

    async def ImageGetOrCreate(self, request):
        return {"image_id": f"im-{len(self.record.requests)}", "result": {"status": Result.GENERIC_STATUS_SUCCESS}}

    async def MountBatchedCheckExistence(self, request):
        return {"missing_sha256_hex_hashes": request.sha256_hex_hashes}

    async def MountPutFile(self, request):
        if has_content := request.WhichOneof("data_oneof") is not None:
            self.record.files[request.sha256_hex] = request.data or self._blobs.get(request.data_blob_id, b"")
        return {"exists": has_content}

    async def MountGetOrCreate(self, request):
        return {"mount_id": f"mo-{len(self.record.requests)}"}

    async def FunctionPrecreate(self, request):
        return {"function_id": "fu-1", "handle_metadata": _class_metadata()}

    async def FunctionCreate(self, request):
        definition = {"ranked_functions": [{"function": request.function}]}
        return await self.FunctionPrecreate(request) | {"function_data": definition}

    async def ClassCreate(self, request):
        return {"class_id": "cs-1"}


def _class_metadata():
    method = {"function_name": "Ocr.read", "is_method": True, "use_method_name": "read"}
    return {"function_name": "Ocr.*", "method_handle_metadata": {"read": method | {"supported_input_formats": [CBOR]}}}
