#!/usr/bin/env bash
# An install and the tarball, each moved after it was made: the programs, the examples, the man page and completion.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source tests/package/common.sh

cmake --install build --prefix "$scratch/first" >/dev/null
prefix=$scratch/moved
mv "$scratch/first" "$prefix"
"$prefix/bin/minolab" --version | expect_text "minolab $(sed -n 's/^project(minolab VERSION \([^ ]*\).*/\1/p' CMakeLists.txt)"
sweep_and_profile "$prefix/bin/minolab"

cmake -S "$prefix/share/doc/minolab/docs/examples" -B "$scratch/examples" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror' -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
cmake --build "$scratch/examples" --parallel "$(nproc)" >/dev/null
run_examples "$scratch/examples"
echo "Looking for flags, headers and symbols that should not reach a user."
if grep --extended-regexp ' -m[a-z]| -D' "$scratch/examples/compile_commands.json" ||
    find "$prefix/include" -type f | grep --invert-match 'minolab/minolab.hpp$' ||
    nm --dynamic --defined-only --demangle "$prefix"/lib*/libminolab.so | grep --invert-match minolab::v1::; then
    exit 1
fi

man_page=$(groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/minolab.1" 2>"$scratch/warnings")
diff /dev/null "$scratch/warnings"
for command in $(build/minolab --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    expect_text "minolab $command" <<<"$man_page"
    for flag in $(build/minolab "$command" --help | grep --only-matching '^ *--[a-z-]*'); do
        expect_text "$flag" <<<"$man_page"
    done
done

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/minolab"
# The first argument is what the last word should become.
expect_completion() {
    COMP_WORDS=(minolab "${@:2}")
    COMP_CWORD=$(($# - 1))
    _minolab "$prefix/bin/minolab" || true
    [[ ${COMPREPLY[*]} == "$1" ]] || { echo "${*:2} gives \"${COMPREPLY[*]}\", not \"$1\"" >&2 && return 1; }
}
expect_completion sweep sw
expect_completion '--depths --depth' sweep --dep
expect_completion 'dt10 dt20' arena --bot dt
expect_completion guideline play --rules = gu
expect_completion 'direct splitting guided' survival --method ''
expect_completion README.md report READ

cpack --config build/CPackConfig.cmake -B "$scratch/cpack" >/dev/null
mkdir "$scratch/unpacked"
tar --extract --file "$scratch"/cpack/minolab-*.tar.gz --directory "$scratch/unpacked" --strip-components=1
sweep_and_profile "$scratch/unpacked/bin/minolab"
echo "Looking for libraries that the tarball takes from this machine, beside the C library."
if ldd "$scratch"/unpacked/{bin/*,lib*/libminolab.so} | grep '=>' | grep --invert-match --fixed-strings "$scratch/unpacked/" |
    grep --invert-match --extended-regexp '^\s*lib(c|m|dl|rt|pthread)\.so'; then
    exit 1
fi
