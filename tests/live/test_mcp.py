import asyncio
import os
import sys

import pytest

from tests.live.running import stand_in_options

mcp = pytest.importorskip("mcp")


def test_an_agent_uses_the_tools_over_standard_input_and_output(tmp_path):
    arguments = ["-m", "corefnn", "mcp", "--no-language-check", *stand_in_options(tmp_path)]
    text = "ask Ingrid. then she waved."
    chat = [{"role": "user", "content": "ask Omar."}, {"role": "user", "content": "did he go?"}]

    async def use():
        server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with mcp.Client(server) as client:
            return (await client.list_tools()).tools, await asyncio.gather(
                client.call_tool("resolve", {"text": text}),
                client.call_tool("rewrite", {"text": text, "text_format": "tex"}),
                client.call_tool("rewrite", {"text": text}),
                client.call_tool("rewrite_last_turn", {"messages": chat}),
            )

    tools, (found, refused, rewritten, last) = asyncio.run(use())
    assert [tool.name for tool in tools] == ["resolve", "rewrite", "rewrite_last_turn"]
    assert all(tool.description and tool.output_schema and tool.annotations.read_only_hint for tool in tools)
    (entity,) = found.structured_content["entities"]
    assert [text[mention["start"] : mention["end"]] for mention in entity["mentions"]] == ["Ingrid", "she"]
    assert refused.is_error and "format is 'tex': choose from" in refused.content[0].text
    assert rewritten.structured_content["rewritten"] == "ask Ingrid. then Ingrid waved."
    assert last.structured_content["rewritten"] == "did Omar go?"
