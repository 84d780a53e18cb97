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
  Dense a{}, exponential{};
};

/// The words of a file, without its comments.
class Words {
 public:
  explicit Words(const std::string& path) : path_(path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with('#')) words_ << line << '\n';
    }
  }

  /// Whether another case begins.
  bool next_case() {
    std::string keyword;
    if (words_ >> keyword && keyword != "case")
      throw std::runtime_error(path_ + " is damaged at " + keyword);
    return !keyword.empty();
  }

  std::string word() {
    std::string text;
    if (!(words_ >> text)) throw std::runtime_error(path_ + " ends too soon");
    return text;
  }

  /// strtod takes subnormal numbers, which operator>> may refuse.
  double number() { return std::strtod(word().c_str(), nullptr); }

  Dense matrix(int n, bool complex) {
    return Dense::from(n, n, [&](int, int) { return Exact{number(), complex ? number() : 0}; });
  }

 private:
  std::string path_;
  std::stringstream words_;
};

inline std::vector<Case> read_cases(const std::string& path) {
  std::vector<Case> cases;
  for (Words words(path); words.next_case();) {
    Case& next = cases.emplace_back(Case{words.word(), words.word(), words.word() == "complex"});
    const int n = std::stoi(words.word());
    next.condition = words.number();
    next.scipy_error = words.number();
    next.a = words.matrix(n, next.complex);
    next.exponential = words.matrix(n, next.complex);
  }
  if (cases.empty()) throw std::runtime_error(path + " holds no cases");
  return cases;
}

}  // namespace support
