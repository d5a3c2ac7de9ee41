-- Copy this file to ~/.config/nvim/plugin/. It needs Neovim 0.8 or later, and blockvm on the path.
vim.filetype.add({ extension = { blk = "blk" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "blk",
  callback = function()
    vim.bo.commentstring, vim.bo.shiftwidth, vim.bo.expandtab = "// %s", 2, true
    vim.lsp.start({ name = "blockvm", cmd = { "blockvm", "lsp" } })
  end,
})
