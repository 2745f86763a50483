"""Writing LLVM's text: instructions, control flow and memory."""
