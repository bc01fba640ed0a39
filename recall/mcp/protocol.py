"""The tools as an MCP server, for either transport."""

import gc
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from indexer.base.data import Json
from recall.mcp.prompts import PROMPTS
from recall.mcp.tools import INSTRUCTIONS, Result, offered
from recall.project.version import VERSION

Context = ServerRequestContext[Any, Any]


def build_server(call: Callable[[Context, str, Json], Awaitable[Result]], *, for_guests: bool) -> Server[Any]:
    gc.set_threshold(10_000)  # A command hardly collects, which suits only a short life.
    tools = offered(to_guests=for_guests).values()
    described = [types.Tool.model_validate(tool.listing(for_guests=for_guests)) for tool in tools]

    async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=described)

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await call(context, params.name, params.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=result.text)], is_error=result.is_error
        )

    return Server(
        "mem",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # The prompts lead to tools that guests are not offered.
        on_list_prompts=None if for_guests else _list_prompts,
        on_get_prompt=None if for_guests else _get_prompt,
    )


async def _list_prompts(context: Context, params: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=[types.Prompt(**prompt.listing()) for prompt in PROMPTS.values()])


async def _get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if params.name not in PROMPTS:
        problem = f"There is no prompt {params.name[:60]!r}. The prompts are: {', '.join(PROMPTS)}."
        raise MCPError(types.INVALID_PARAMS, problem)
    prompt = PROMPTS[params.name]
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=prompt.text))
    return types.GetPromptResult(description=prompt.description, messages=[message])
