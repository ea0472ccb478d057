// The files of formats/nets. The assembler includes them, since a compiler would take minutes over so many bytes.

#include "experiments/formats/builtin.hpp"

#define MINOLAB_NET(symbol, name, path)                                                                             \
    asm(".pushsection .rodata\n.globl " #symbol ", " #symbol "_end\n.hidden " #symbol ", " #symbol "_end\n" #symbol \
        ": .incbin \"" path "\"\n" #symbol "_end:\n.popsection");                                                   \
    extern "C" const char symbol[], symbol##_end[];  // NOLINT(bugprone-macro-parentheses)
#include "embedded_nets.inc"
#undef MINOLAB_NET

namespace minolab {

std::span<const BuiltinFile> builtin_nets() {
    static const std::vector<BuiltinFile> files = {
#define MINOLAB_NET(symbol, name, path) {name, {symbol, symbol##_end}},
#include "embedded_nets.inc"
    };
    return files;
}

}  // namespace minolab
