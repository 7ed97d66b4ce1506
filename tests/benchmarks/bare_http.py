"""What uvicorn alone can do: one ready-made reply, on the loopback port that it is given."""

import sys

import uvicorn

BODY = b'{"number": "9223372036854775808", "disk": 64, "source": 1, "target": 3}\n'
HEADERS = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(BODY))]


async def reply(scope, receive, send):
    await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
    await send({"type": "http.response.body", "body": BODY})


if __name__ == "__main__":
    uvicorn.run(reply, port=int(sys.argv[1]), lifespan="off", access_log=False, log_level="error")
