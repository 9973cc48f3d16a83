import asyncio

from conftest import BINARY, write_tree
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


def test_the_official_client_lists_and_calls_the_tools(tmp_path):
    root = write_tree(tmp_path / "root", {"a.py": "x = 1\nx = 1\ny = 2\n"})
    (tmp_path / "secret").write_text("outside")

    async def converse():
        server = StdioServerParameters(command=BINARY, args=["mcp", "--root", str(root)])
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()

            async def call(tool, **arguments):
                result = (await session.call_tool(tool, arguments)).model_dump(by_alias=True)
                return bool(result["isError"]), result["content"][0]["text"]

            async def refusal(tool, **arguments):
                failed, text = await call(tool, **arguments)
                assert failed, text
                return text

            assert {tool.name for tool in (await session.list_tools()).tools} == {"apply_edits", "apply_reply", "pack"}
            assert "ambiguous" in await refusal("apply_edits", path="a.py", search="x = 1", replace="x = 3")
            assert "no-such-file" in await refusal("apply_edits", path="b.py", rewrite="z = 0\n")
            assert "outside-root" in await refusal("apply_edits", path="../secret", rewrite="")
            assert "outside the root" in await refusal("pack", paths=["../secret"])
            edits = [{"search": "x = 1", "replace": "x = 3", "all": True}, {"search": "y", "replace": "w"}]
            assert "+w = 2" in (await call("apply_edits", path="a.py", edits=edits, verbose=True))[1]
            await call("apply_edits", path="b.py", rewrite="z = 0\n", on_missing="create")
            assert "x = 3\nx = 3\nw = 2\n" in (await call("pack", paths=["."]))[1]
            assert "w = 2" not in (await call("pack", exclude=["a.*"]))[1]

            reply = "b.py\n<<<<<<< SEARCH\nz = 0\n=======\nz = 1\n>>>>>>> REPLACE\n"
            assert "+z = 1" in (await call("apply_reply", reply=reply, dry_run=True))[1]
            assert "+z = 2" in (await call("apply_edits", path="b.py", rewrite="z = 2\n", dry_run=True))[1]
            assert "dryrun" in await refusal("apply_reply", reply=reply, dryrun=True)
            assert "not udiff" in await refusal("apply_reply", reply=reply, format="udiff")
            assert (root / "b.py").read_text() == "z = 0\n"
            assert '"format":"search-replace"' in (await call("apply_reply", reply=reply))[1]

            edits = [{"search": "w", "replace": "v", "replace_all": True}]
            assert "`why`, `replace_all`" in (await call("apply_edits", path="a.py", edits=edits, why="x"))[1]
            assert "`why`" in await refusal("apply_edits", path="a.py", edits=edits, why="x")
            assert (await call("pack", depth=1))[1].endswith("ignored: `depth`.")

    asyncio.run(converse())
    assert (root / "b.py").read_text() == "z = 1\n"
