"""A chat endpoint on loopback that answers at once. It prints its port."""

import asyncio
import json

USAGE = {"prompt_tokens": 2000, "completion_tokens": 4, "total_tokens": 2004}
HEAD = {"id": "c", "created": 1, "model": "m", "usage": USAGE}
MESSAGE = {"role": "assistant", "content": "x = 1"}
WHOLE = json.dumps(
    HEAD | {"object": "chat.completion", "choices": [{"index": 0, "message": MESSAGE, "finish_reason": "stop"}]}
)
CHUNK = json.dumps(
    HEAD | {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": MESSAGE, "finish_reason": "stop"}]}
)


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while head := (await reader.readuntil(b"\r\n\r\n")).lower():
            body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            streams = b'"stream":true' in body
            kind, text = (
                ("text/event-stream", f"data: {CHUNK}\n\ndata: [DONE]\n\n") if streams else ("application/json", WHOLE)
            )
            writer.write(
                f"HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\ncontent-length: {len(text)}\r\n\r\n{text}".encode()
            )
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def main() -> None:
    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
