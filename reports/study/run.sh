#!/usr/bin/env bash
# Makes the results and figures of reports/README.md: all of them, or the parts that are named. Some parts time moves,
# so leave the machine otherwise idle. No bot was tuned on these seeds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
PATH=$(realpath ../../build):$PATH
mkdir -p results figures

# save NAME COMMAND...
save() {
    echo "== $1"
    minolab "${@:2}" --out "results/$1.json"
}

real=(--rules classic --size 10x20 --depths 1..8 --method guided)
narrow=(--widths "4,2,1" --samples "7,2,1")

part_curve() {
    save curve sweep "${real[@]}" --preview 0 --seed 111 --bot mino-net --time 10m
}

part_classic() {
    save curve-dellacherie sweep "${real[@]}" --preview 0 --seed 112 "${narrow[@]}" --sampling corrected --time 8m
    save curve-ai4 sweep "${real[@]}" --preview 1 --seed 112 "${narrow[@]}" --sampling corrected --bot ai4 --time 2m
    local judged=(regret --rules classic --size 10x20 --seed 112 --depths 1..8 "${narrow[@]}" --sampling corrected
        --judge "mino-net@depth=3@widths=34,5" --positions 20k)
    save regret-dellacherie "${judged[@]}" --preview 0 --played-by dellacherie@depth=2
    save regret-ai4 "${judged[@]}" --preview 1 --bot ai4 --played-by ai4@depth=3
}

part_corrected() {
    local size rows=(--depths 1..8 --widths "6,3,1" --samples "7,3,2,1" --sampling corrected --bot dellacherie)
    for size in 4x6 5x5; do
        save "corrected-$size" regret --size $size --preview 0 --seed 114 --positions 10k "${rows[@]}" \
            --bot dellacherie@depth=3@exact@sampling=path
    done
    for size in 10x4 10x5; do
        save "corrected-$size" sweep --size $size --seed 114 --method guided --ensembles 2 --pieces 120k "${rows[@]}" \
            --bot dellacherie@depth=3@exact@sampling=path
    done
}

part_low() {
    local size
    for size in 10x4 10x5; do
        save "low-$size" sweep --size $size --seed 115 --method guided --ensembles 2 --pieces 130k --depths 1,2,8 \
            --bot mino-net --bot mino-net@depth=12@widths=10,7,5@nodes=2000
    done
}

beam=(--widths "6,3,1" --samples "7,3,2,1" --blend 0.5)
# A death is priced in each evaluator's own units.
weak=ai2@death=-400
classic=dellacherie@death=-300

part_survival() {
    save survival sweep --rules classic --size 10x5 --seed 101 --depths 1..8 "${beam[@]}" --deaths 150 \
        --bot $weak --bot $classic --bot mino-deep
}

# agree LIVES REGRETS: Spearman's correlation between the rows' lives and their regrets, least regret first.
agree() {
    jq --null-input --slurpfile lives "results/$1.json" --slurpfile regrets "results/$2.json" '
        def ranks: sort as $sorted | map(. as $one | $sorted | indices($one) | add / length);
        [([$lives[0].rows[].lines_per_death] | ranks), ([-$regrets[0].rows[].regret] | ranks)] | transpose
        | length as $n | {rows: $n, rank_correlation: (1 - 6 * (map(pow(.[0] - .[1]; 2)) | add) / ($n * ($n * $n - 1)))}'
}

part_optimum() {
    local game=(--size 4x6 --preview 0 --seed 109)
    local rows=(--bot dellacherie --bot el-tetris --bot bcts --bot dt10 --bot dt20)
    save optimum solve --size 4x6 --preview 0 "${rows[@]}" --depths 1..3 --exact
    rows+=(--depths 1..8 --widths "6,3,1" --samples "7,3,2,1")
    save optimum-lives sweep "${game[@]}" "${rows[@]}" --deaths 2000
    save optimum-regret regret "${game[@]}" "${rows[@]}" --positions 10k
    agree optimum-lives optimum-regret
    save optimum-costs regret "${game[@]}" --depths 4 --widths all --widths 6,3,1 --samples 7 --samples 7,3,2,1 \
        --positions 10k
}

# The rows of part_survival.
part_judged() {
    save judged regret --rules classic --size 10x5 --seed 110 --depths 1..8 "${beam[@]}" --positions 5000 \
        --bot $weak --bot $classic --bot mino-deep --judge mino-deep@depth=5@widths=8,4,2,1@samples=7
    agree survival judged
}

part_sampling() {
    save sampling sweep --size 10x4 --seed 103 --depths 8 --deaths 2500 \
        --bot mino-deep@depth=3 --bot mino-deep@depth=3@exact \
        --bot mino-deep@blend=1@sampling=ply --bot mino-deep@blend=1 --bot mino-deep
    save previews sweep --size 10x4 --seed 103 --depths 3,8 --preview 3 --deaths 300 --bot mino-deep
}

part_choices() {
    local base=(sweep --size 10x5 --seed 104 --widths 4 --death=-300)
    save choices "${base[@]}" --depths 2 --deaths 800 --bot dellacherie@depth=1 --bot dellacherie \
        --bot dellacherie@widths=all --bot dellacherie@depth=3@samples=2 --bot dellacherie@depth=3 \
        --bot dellacherie@depth=3@widths=8,6 --bot dellacherie@depth=4@widths=4,2,1 \
        --bot dellacherie@moves=auto --bot mino-deep
    save choices-preview "${base[@]}" --depths 3 --preview 2 --deaths 300
    save choices-hold "${base[@]}" --depths 1,2 --hold on --deaths 200
}

part_tuning() {
    local depth seed bots=()
    printf '[weights]\n' >results/zeros.toml
    printf '%s = 0\n' landing_height eroded_cells row_transitions column_transitions holes well_sum >>results/zeros.toml
    save from-zero tune --bot results/zeros.toml --size 10x10 --preview 0 --seed 105 --generations 20
    for depth in 1 2; do
        for seed in 1 2; do
            save "tuned-at-$depth-$seed" tune --bot dt10 --size 10x5 --depth $depth --widths 5 --seed $seed --spread 0.6 \
                --population 50 --games 256 --max-pieces 300 --generations 10 --out-bot "results/at-$depth-$seed.toml"
            bots+=(--bot "results/at-$depth-$seed.toml")
        done
    done
    save tuning-depth sweep --size 10x5 --seed 105 --depths 1,2 --widths 5 --deaths 2000 --bot dt10 "${bots[@]}"
    save ablation tune --bot dee --size 10x10 --seed 105 --ablate --validation-games 400
    for depth in 2 3; do
        save "kubisme-games-$depth" tune --bot kubisme --depth $depth --method genetic --generations 1 --games 4 \
            --validation-games 4 --threads 1
    done
}

part_elo() {
    save elo-depth arena --rules blockbattle --seed 106 --depths 1..8 "${beam[@]}" --games 2208 --list-games 0 \
        --bot $weak --bot $classic --bot mino-versus
}

part_time() {
    save elo-time arena --rules blockbattle --seed 107 --move-time 0.1ms --move-time 0.3ms --move-time 1ms --games 792 \
        --list-games 0 --bot $weak --bot $classic --bot mino-versus --bot kubisme
    save elo-frame arena --seed 107 --move-time 1ms --move-time 16ms --games 240 --list-games 0 \
        --bot mino-versus --bot kubisme
}

part_modern() {
    save modern-alone endure --bot mino-modern --seed 116 --lines 40k --threads 1
    { minolab info --bot dt20 | sed 's/^name = .*/name = "dt20-attack"/' && echo 'attack = 20'; } >results/dt20-attack.toml
    save modern-dt20 arena --rules guideline --seed 116 --games 200 --list-games 0 --bot mino-modern \
        --bot results/dt20-attack.toml@depth=6@widths=16,8,4,2
    save modern-depth arena --seed 116 --bot mino-modern --beam-width 64 --depths 2,3,4,6,9 --games 300 --list-games 0
}

part_searchers() {
    local rows=(--seed 117 --threads 1 --bot mino-modern --bot "mino-modern@search=expectimax@widths=16,8,4,2@samples=3"
        --move-time 0.3ms --move-time 1ms --move-time 3ms)
    save modern-searchers sweep "${rows[@]}" --depths 9 --objective attack --pieces 4000
    save modern-time arena "${rows[@]}" --depth 9 --games 300 --list-games 0
}

part_records() {
    local size rows=(--bot dellacherie --bot bcts --bot dt10 --bot dt20 --bot mino --bot mino-net)
    for size in 10x10 10x20; do
        save "records-$size" sweep --size $size --preview 0 --seed 108 --depths 1 --method guided --time 45s "${rows[@]}"
    done
}

part_nodes() {
    save nodes profile --rounds 5 --filter '^last_ply/.*batch:512|^search/(exact_depth_5|beam_depth_8)/'
}

part_billion() {
    save billion endure --depth 2 --calm-height 6 --lines 1e9 --threads 1 --checkpoint results/billion.ckpt
    rm results/billion.ckpt
}

# They come from one page, on which each bot has one colour. A row is a result, its figure, and the file's name.
part_figures() {
    local scratch result figure name results=() rows=(
        "curve strength-against-cost curve"
        "optimum-regret regret-against-time-a-move regret-cost"
        "from-zero learning-curve from-zero"
        "elo-depth elo-against-depth elo-depth"
        "elo-time elo-against-time-a-move elo-time"
        "modern-depth elo-against-depth modern-depth"
        "modern-time elo-against-time-a-move modern-time"
    )
    for result in "${rows[@]}"; do results+=("results/${result%% *}.json"); done
    scratch=$(mktemp --directory)
    minolab report "${results[@]}" --out "$scratch/page.html" --figures "$scratch" >/dev/null
    while read -r result figure name; do
        cp "$(grep --files-with-matches --fixed-strings "results/$result.json" "$scratch"/*-"$figure".svg)" "figures/$name.svg"
    done < <(printf '%s\n' "${rows[@]}")
    rm -r "$scratch"
}

parts=("$@")
((${#parts[@]} > 0)) ||
    parts=(curve classic corrected low survival optimum judged sampling choices tuning elo time modern searchers records nodes billion)
for part in "${parts[@]}"; do
    declare -F "part_$part" >/dev/null || { echo "There is no part named $part; see reports/study/run.sh." >&2 && exit 2; }
done
for part in "${parts[@]}"; do "part_$part"; done
[[ ${parts[-1]} == figures ]] || part_figures
