// minolab.hpp as NumPy arrays. The package's Python checks types and shapes before they come here.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <minolab/minolab.hpp>

namespace nb = nanobind;

namespace {

using Names = std::vector<std::string>;
template <class T, int Dimensions = 1>
using Given = nb::ndarray<const T, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

constexpr std::string_view kPieces = "IOTZSJL";

template <class Work>
auto without_gil(Work work) {
    const nb::gil_scoped_release released;
    return work();
}

template <class T>
std::span<const T> span_of(const Given<T>& given) {
    return {given.data(), given.size()};
}

/// A flat array that owns the values.
template <class T>
nb::object array_of(std::vector<T> values) {
    auto kept = std::make_unique<std::vector<T>>(std::move(values));
    kept->reserve(1);  // NumPy takes a null pointer as a request to allocate
    const nb::capsule owner(kept.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
    std::vector<T>& owned = *kept.release();
    return nb::ndarray<nb::numpy, T>(owned.data(), {owned.size()}, owner).cast();
}

std::int8_t number_of(std::optional<minolab::Piece> piece) {
    return static_cast<std::int8_t>(piece ? static_cast<int>(kPieces.find(static_cast<char>(*piece))) : -1);
}

template <class Piece>
nb::object pieces_array(const std::vector<Piece>& pieces) {
    std::vector<std::int8_t> numbers(pieces.size());
    std::ranges::transform(pieces, numbers.begin(), number_of);
    return array_of(std::move(numbers));
}

/// Laid out as MOVE in batches.py.
nb::object moves_array(const std::vector<minolab::Move>& moves) {
    std::vector<std::int8_t> bytes;
    const auto add = [&](auto... values) { (bytes.push_back(static_cast<std::int8_t>(values)), ...); };
    for (const minolab::Move& move : moves) {
        add(number_of(move.piece));
        for (const minolab::Cell cell : move.cells) add(cell.x, cell.y);
        add(move.spin, move.hold, move.skip);
    }
    return array_of(std::move(bytes));
}

nb::object columns_array(std::span<const minolab::Board> boards, int width) {
    std::vector<std::uint64_t> columns;
    columns.reserve(boards.size() * width);
    for (const minolab::Board& board : boards)
        columns.insert(columns.end(), board.columns.begin(), board.columns.begin() + width);
    return array_of(std::move(columns));
}

std::vector<minolab::Board> boards_in(const Given<std::uint64_t, 2>& columns) {
    std::vector<minolab::Board> boards(columns.shape(0));
    const std::size_t width = std::min(columns.shape(1), minolab::Board{}.columns.size());
    for (std::size_t i = 0; i < boards.size(); ++i)
        std::copy_n(columns.data() + i * columns.shape(1), width, boards[i].columns.begin());
    return boards;
}

/// The library copies and drops its functions on any thread, and keeps some until Python is gone.
std::shared_ptr<nb::callable> shared(nb::callable function) {
    return {new nb::callable(std::move(function)), [](nb::callable* kept) {
                if (!nb::is_alive()) return;
                const nb::gil_scoped_acquire gil;
                delete kept;
            }};
}

void add_evaluator(const std::string& name, nb::callable function, const std::string& toml) {
    const auto evaluate = [own = shared(std::move(function))](int width, int /*height*/,
                                                              std::span<const minolab::Board> boards,
                                                              std::span<double> scores) {
        const nb::gil_scoped_acquire gil;
        const auto given = nb::cast<Given<double>>((*own)(columns_array(boards, width), width));
        std::copy_n(given.data(), std::min(given.size(), scores.size()), scores.begin());
    };
    without_gil([&] { minolab::add_sized_evaluator(name, evaluate, toml); });
}

void add_bot(const std::string& name, nb::callable function, const Names& features) {
    const auto choose = [own = shared(std::move(function))](const minolab::Position& position,
                                                            const minolab::NextStates& next) {
        std::vector<minolab::Board> boards;
        std::vector<minolab::Move> moves;
        std::vector<std::uint8_t> rows;
        for (const minolab::NextState& state : next.states) {
            boards.push_back(state.board);
            moves.push_back(state.move);
            rows.push_back(static_cast<std::uint8_t>(state.rows_cleared));
        }
        const int width = position.rules().width();
        const nb::gil_scoped_acquire gil;
        return nb::cast<std::size_t>((*own)(columns_array(std::array{position.board()}, width),
                                            position.rules().height(), pieces_array(position.queue()),
                                            number_of(position.held()), moves_array(moves),
                                            columns_array(boards, width), array_of(std::move(rows)),
                                            array_of(std::vector<float>(next.features.begin(), next.features.end()))));
    };
    without_gil([&] { minolab::add_bot(name, choose, features); });
}

void bind_rules(nb::module_& module) {
    using minolab::Rules;
    nb::class_<Rules>(module, "Rules")
        .def(nb::init<const std::string&, const std::map<std::string, std::string>&>())
        .def("width", &Rules::width)
        .def("height", &Rules::height)
        .def("parse_board",
             [](const Rules& rules, const std::string& text) {
                 return columns_array(std::array{rules.parse_board(text)}, rules.width());
             })
        .def("net_inputs", [](const Rules& rules, const Given<std::uint64_t, 2>& columns) {
            minolab::NetInputs inputs = without_gil([&] { return net_inputs(rules, boards_in(columns)); });
            return nb::make_tuple(array_of(std::move(inputs.lit)), array_of(std::move(inputs.rooms)), inputs.slots,
                                  inputs.rows);
        });
}

void bind_games(nb::module_& module) {
    using minolab::Games;
    nb::class_<Games>(module, "Games")
        .def(nb::init<const minolab::Rules&, std::size_t, std::uint64_t, int, bool>(),
             nb::call_guard<nb::gil_scoped_release>())
        .def("copy", [](const Games& games) { return games; })
        .def("action_count", &Games::action_count)
        .def("offsets", [](const Games& games) { return array_of(games.offsets()); })
        .def("actions", [](const Games& games) { return array_of(without_gil([&] { return games.actions(); })); })
        .def("moves", [](const Games& games) { return moves_array(without_gil([&] { return games.moves(); })); })
        .def("positions",
             [](const Games& games) {
                 minolab::BatchPositions all = without_gil([&] { return games.positions(); });
                 return nb::make_tuple(array_of(std::move(all.boards)), pieces_array(all.queues),
                                       pieces_array(all.held), array_of(std::move(all.combos)),
                                       array_of(std::move(all.back_to_back)));
             })
        .def("next_states",
             [](const Games& games, const Names& features) {
                 minolab::BatchStates states = without_gil([&] { return games.next_states(features); });
                 return nb::make_tuple(array_of(std::move(states.offsets)), array_of(std::move(states.boards)),
                                       array_of(std::move(states.rows_cleared)), array_of(std::move(states.features)));
             })
        .def("play",
             [](Games& games, const Given<std::int64_t>& choices, const Given<std::uint8_t>& only) {
                 minolab::Turns turns = without_gil([&] { return games.play(span_of(choices), span_of(only)); });
                 return nb::make_tuple(array_of(std::move(turns.lines)), array_of(std::move(turns.attack)),
                                       array_of(std::move(turns.points)), array_of(std::move(turns.died)),
                                       array_of(std::move(turns.finished)));
             })
        .def("restart",
             [](Games& games, const Given<std::uint8_t>& only) { without_gil([&] { games.restart(span_of(only)); }); });
}

nb::tuple run(const std::vector<nb::bytes>& arguments, const std::stop_source& stop) {
    Names words(arguments.size());
    std::ranges::transform(arguments, words.begin(),
                           [](const nb::bytes& word) { return std::string(word.c_str(), word.size()); });
    const minolab::Result result = without_gil([&] { return minolab::run_until(words, stop.get_token()); });
    return nb::make_tuple(result.json(), result.text(), result.succeeded());
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature
NB_MODULE(_core, module) {
    nb::set_leak_warnings(false);  // a function that the library keeps may hold on to anything
    const nb::exception<minolab::InputError> input_error(module, "InputError", PyExc_ValueError);
    module.attr("PIECES") = std::string(kPieces);
    bind_rules(module);
    bind_games(module);
    nb::class_<std::stop_source>(module, "Stop").def(nb::init<>()).def("request", [](std::stop_source& stop) {
        stop.request_stop();
    });
    module.def("version", minolab::version).def("add_evaluator", add_evaluator).def("add_bot", add_bot).def("run", run);
}
