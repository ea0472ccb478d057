#include "kernels/isa.hpp"

#include "kernels/kernels.hpp"
#include "kernels/net.hpp"
#include "kernels/packed.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace minolab {

// Each is defined in simd/, compiled with that ISA's flags.
// clang-format off
namespace scalar { extern const Kernels kKernels; extern const NetKernels kNetKernels; PackedDropKernel packed_drops; }
namespace sse42 { extern const Kernels kKernels; extern const NetKernels kNetKernels; PackedDropKernel packed_drops; }
namespace avx2 { extern const Kernels kKernels; extern const NetKernels kNetKernels; PackedDropKernel packed_drops; }
namespace avx512 { extern const Kernels kKernels; extern const NetKernels kNetKernels; PackedDropKernel packed_drops; }
namespace neon { extern const Kernels kKernels; extern const NetKernels kNetKernels; PackedDropKernel packed_drops; }
// clang-format on

namespace {

/// Null where this build has none.
struct Built {
    const Kernels* kernels = nullptr;
    const NetKernels* net = nullptr;
    PackedDropKernel* packed_drops = nullptr;
};

Built built_kernels(Isa isa) {
    switch (isa) {
        case Isa::Scalar: return {&scalar::kKernels, &scalar::kNetKernels, scalar::packed_drops};
#ifdef MINOLAB_HAS_SSE42
        case Isa::Sse42: return {&sse42::kKernels, &sse42::kNetKernels, sse42::packed_drops};
#endif
#ifdef MINOLAB_HAS_AVX2
        case Isa::Avx2: return {&avx2::kKernels, &avx2::kNetKernels, avx2::packed_drops};
#endif
#ifdef MINOLAB_HAS_AVX512
        case Isa::Avx512: return {&avx512::kKernels, &avx512::kNetKernels, avx512::packed_drops};
#endif
#ifdef MINOLAB_HAS_NEON
        case Isa::Neon: return {&neon::kKernels, &neon::kNetKernels, neon::packed_drops};
#endif
        default: return {};
    }
}

thread_local Built stand_in;

#ifdef __x86_64__
struct CpuidLeaf {
    unsigned a = 0, b = 0, c = 0, d = 0;
    explicit CpuidLeaf(unsigned leaf) { __get_cpuid_count(leaf, 0, &a, &b, &c, &d); }
};

struct CpuLimit {
    Isa best;
    std::string_view obstacle;  ///< To the next.
};

/// By the feature bits of all that the flags in CMakeLists.txt allow. xsimd's check can die on a CPU without XSAVE, and
/// GCC 12's finds nothing on one that is not Intel's or AMD's.
CpuLimit read_cpu() {
    const auto has = [](unsigned word, unsigned bits) { return (word & bits) == bits; };
    const CpuidLeaf basic(1);
    const CpuidLeaf newer(7);
    // Of the registers that the system saves: 128 and 256 bits; then the masks, 512 bits and the second sixteen.
    constexpr unsigned kSavesAvx = 0x06;
    constexpr unsigned kSavesAvx512 = 0xE6;
    unsigned saved = 0;
    if (has(basic.c, bit_OSXSAVE)) asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");

    if (!has(basic.c, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT))
        return {Isa::Scalar, "this CPU lacks SSE4.2"};
    if (!has(saved, kSavesAvx) || !has(basic.c, bit_AVX) || !has(newer.b, bit_AVX2))
        return {Isa::Sse42, "this CPU lacks AVX2"};
    if (!has(newer.b, bit_BMI | bit_BMI2) || !has(CpuidLeaf(0x80000001).c, bit_LZCNT))
        return {Isa::Sse42, "this CPU has AVX2 without BMI1, BMI2 or LZCNT"};
    if (!has(saved, kSavesAvx512) ||
        !has(newer.b, bit_AVX512F | bit_AVX512CD | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL))
        return {Isa::Avx2, "this CPU lacks AVX-512"};
    if (!has(newer.c, bit_AVX512BITALG | bit_AVX512VPOPCNTDQ | bit_AVX512VNNI)) {
        return {Isa::Avx2,
                "this CPU has AVX-512 without BITALG, VPOPCNTDQ or VNNI, the popcounts and dot products that it needs"};
    }
    return {Isa::Avx512, {}};
}
#endif

}  // namespace

std::string_view name_of(Isa isa) {
    constexpr std::array<std::string_view, kAllIsas.size()> kNames = {"scalar", "sse4.2", "avx2", "avx512", "neon"};
    return kNames[static_cast<std::size_t>(isa)];
}

std::string_view obstacle_to(Isa isa) {
    if (built_kernels(isa).kernels == nullptr) return "this build has no such kernels";
#ifdef __x86_64__
    static const CpuLimit limit = read_cpu();
    if (isa > limit.best) return limit.obstacle;
#endif
    return {};
}

Isa best_isa() {
    Isa best = Isa::Scalar;
    for (const Isa isa : kAllIsas) {
        if (is_available(isa)) best = isa;
    }
    return best;
}

const Kernels& kernels_for(Isa isa) { return *(stand_in.kernels != nullptr ? stand_in : built_kernels(isa)).kernels; }

const NetKernels& net_kernels_for(Isa isa) { return *(stand_in.net != nullptr ? stand_in : built_kernels(isa)).net; }

StandIn::StandIn(const Kernels& kernels, const NetKernels& net_kernels) { stand_in = {&kernels, &net_kernels}; }
StandIn::~StandIn() { stand_in = {}; }

PackedDropKernel& packed_drops_for(Isa isa) { return *built_kernels(isa).packed_drops; }

}  // namespace minolab
