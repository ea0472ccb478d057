minolab_library(search
  expectimax.cpp
  game/game.cpp
  game/odds.cpp
  options.cpp
  ranker.cpp
  scoring.cpp
  search_bot.cpp
  value.cpp
)
target_link_libraries(minolab_search PUBLIC minolab_kernels PRIVATE TBB::tbb fmt::fmt)
