// The numbers of a bot file that a tuner may move. It works on the file as written, so that presets and curves come
// out in the form that they went in.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "experiments/io/document.hpp"

namespace minolab {

/// A value for each knob.
using Genes = std::vector<double>;

struct Knob {
    /// A weight, a hold value, a curve's point or its delta; a curve's a; its p.
    enum class Kind : std::uint8_t { Linear, Factor, Exponent };

    std::string place;  ///< A JSON pointer into the file.
    Kind kind = Kind::Linear;
    double start = 0;
    /// How far it must move to matter: its own magnitude, unless that is small beside the other knobs'.
    double size = 1;
    /// Values are rounded to this many places, which keeps files readable and scores within 32 bits.
    int decimals = 0;
};

class Genome {
public:
    /// The file must be one that `read_bot` accepts. Throws InputError if it has nothing to tune.
    explicit Genome(const Node& file);

    const std::vector<Knob>& knobs() const { return knobs_; }
    Genes start() const;

    /// Whether it has curves and scores in whole points throughout, as Kubisme does. That is kept, since such curves
    /// are faster.
    bool is_whole() const { return is_whole_; }
    /// Whether scaling every knob alike changes no move.
    bool is_linear() const;

    /// Rounded, and held within a thousand times each knob's size.
    Genes tidy(Genes genes) const;
    /// Kubisme's rules for its three lists: more gaps in a row are never better, a narrow gap always costs, and a row
    /// with one gap always earns.
    void keep_lists_in_shape(Genes& genes) const;

    Json file_with(const Genes& genes) const;

private:
    struct List {
        std::string feature;
        std::size_t first = 0;
        std::size_t count = 0;
    };

    void add(const std::string& place, Knob::Kind kind = Knob::Kind::Linear);
    void add_all(const std::string& place);
    void add_terms(const std::string& table);
    void add_term(const std::string& place);
    void set_sizes();

    std::shared_ptr<Json> file_;
    std::vector<Knob> knobs_;
    std::vector<List> lists_;
    bool has_curves_ = false;
    bool is_whole_ = false;
};

}  // namespace minolab
