// Sections as one HTML file that needs nothing else.
#pragma once

#include <string>
#include <vector>

#include "reports/page/section.hpp"

namespace minolab::reports {

std::string page_of(const std::vector<Section>& sections);

/// Such as "03-stack-height", for the files that a figure is saved as. Figures count from 1 through the page.
std::string file_stem(int number, const Figure& figure);

}  // namespace minolab::reports
