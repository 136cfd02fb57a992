-- Run as: nvim --clean --headless -l neovim.lua COMMAND FILE. Prints what a user would see, as JSON.
vim.lsp.config('kubefit', { cmd = { 'node', arg[1], 'lsp', '--stdio' }, filetypes = { 'yaml' }, root_markers = { '.kubefit.yaml', '.git' } })
vim.lsp.enable('kubefit')
vim.cmd('filetype on')
vim.cmd.edit(arg[2])

local function await(condition) assert(vim.wait(60000, condition, 50), 'timed out') end
await(function() return #vim.diagnostic.get(0) > 0 end)
local diagnostic = vim.diagnostic.get(0)[1]

local position = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 1, character = 8 } }
local _, hover = next(vim.lsp.buf_request_sync(0, 'textDocument/hover', position, 60000))

vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await(function() return #vim.diagnostic.get(0) == 0 end)

local text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n') .. '\n'
io.stdout:write(vim.json.encode({ message = diagnostic.message, hover = hover.result.contents.value, text = text }))
