//! The language server.

pub fn serve() -> anyhow::Result<()> {
    anyhow::bail!("`lsp` is not built yet")
}
