"""What aiohttp alone can do: one ready-made reply, on the loopback port that it is given."""

import sys

from aiohttp import web

BODY = b'{"number": "9223372036854775808", "disk": 64, "source": 1, "target": 3}\n'


async def reply(request):
    return web.Response(body=BODY, content_type="application/json")


if __name__ == "__main__":
    app = web.Application()
    app.router.add_get("/v1/move", reply)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, print=None)
