-- Copy this file to ~/.config/nvim/plugin/. It needs Neovim 0.8 or later, and blockvm on the path.
vim.filetype.add({ extension = { blk = "blk" } })

local function start()
  vim.lsp.start({ name = "blockvm", cmd = { "blockvm", "lsp" } })
end

vim.api.nvim_create_autocmd("FileType", {
  pattern = "blk",
  callback = function()
    vim.bo.commentstring, vim.bo.shiftwidth, vim.bo.expandtab = "// %s", 2, true
    start()
  end,
})

-- A rename edits project.yaml too, so the server must know what is unsaved in it.
vim.api.nvim_create_autocmd("BufReadPost", { pattern = "project.yaml", callback = start })
