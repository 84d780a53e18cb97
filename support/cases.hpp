// Reads the matrices of data/, which come with their exact exponentials.
#pragma once

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "dense.hpp"

namespace support {

struct Case {
  std::string name, family;
  bool complex = false;
  double condition = 0, scipy_error = 0;
  Dense a, exponential;
};

inline std::vector<Case> read_cases(const std::string& path) {
  std::ifstream file(path);
  std::stringstream words;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with('#')) words << line << '\n';
  }
  const auto number = [&] {  // strtod takes subnormal numbers, which operator>> may refuse
    std::string word;
    words >> word;
    return std::strtod(word.c_str(), nullptr);
  };
  std::vector<Case> cases;
  for (std::string keyword, kind; words >> keyword;) {
    Case& next = cases.emplace_back();
    int n = 0;
    words >> next.name >> next.family >> kind >> n;
    next.complex = kind == "complex";
    next.condition = number();
    next.scipy_error = number();
    for (Dense* matrix : {&next.a, &next.exponential}) {
      *matrix = Dense::from(n, n, [&](int, int) {
        return Exact{number(), next.complex ? number() : 0};
      });
    }
    if (keyword != "case" || !words) throw std::runtime_error(path + " is damaged at " + next.name);
  }
  if (cases.empty()) throw std::runtime_error("cannot read " + path);
  return cases;
}

}  // namespace support
