// A file is a magic string, a version, the length of a Python dictionary that describes the array, that, and the data.
#include "cli/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <regex>
#include <utility>

#include "status/refusal.h"

namespace ascsim::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t longest_header = 10000;  // as in NumPy

// One entry of the header.
class Field {
 public:
  Field(const char* key, const char* value) : key_(key), pattern_(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, value)) {}

  [[nodiscard]] std::smatch find(const std::string& header, const std::string& name) const {
    std::smatch match;
    if (!std::regex_search(header, match, pattern_))
      refuse_use("{} does not hold a plain array of numbers: its header has no usable '{}'", name, key_);
    return match;
  }

 private:
  const char* key_;
  std::regex pattern_;
};

std::string in_c_order(const std::string& data, const session::Shape& shape, size_t size) {
  std::vector<size_t> strides(shape.size(), size);
  for (size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];
  std::string result(data.size(), '\0');
  session::Shape place(shape.size());
  for (size_t to = 0, from = 0; to < result.size(); to += size) {
    std::memcpy(&result[to], &data[from], size);
    for (size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++place[axis] < shape[axis]) break;
      from -= strides[axis] * std::exchange(place[axis], 0);
    }
  }
  return result;
}

// Removes it, and all before it, from the contents.
std::string take_header(std::string& contents, const std::string& name) {
  const size_t after_version = magic.size() + 2;
  const int version = contents.size() < after_version ? 1 : contents[magic.size()];
  if (version < 1 || version > 3)
    refuse_use("{} is in version {} of the .npy format, and ascsim reads 1 to 3", name, version);
  const size_t start = after_version + (version == 1 ? 2 : 4);
  uint32_t length = 0;
  if (contents.size() >= start) std::memcpy(&length, &contents[after_version], start - after_version);
  if (length > longest_header) refuse_use("{} has a header of {} bytes, and may have {}", name, length, longest_header);
  if (contents.size() < start + length)
    refuse_use("{} is cut short: it ends inside its header, after {} bytes", name, contents.size());
  std::string header = contents.substr(start, length);
  contents.erase(0, start + length);
  return header;
}

}  // namespace

bool is_npy(std::string_view contents) { return contents.starts_with(magic); }

Array read_npy(std::string contents, const std::string& name) {
  if (!is_npy(contents))
    refuse_use("{} does not start as a .npy file does{}", name,
               contents.starts_with("PK") ? "; it may be an archive from numpy.savez" : "");
  const std::string header = take_header(contents, name);
  static const Field descr("descr", R"(['"]([<>|=]?)([a-zA-Z])(\d{1,2})['"])");
  static const Field shape("shape", R"(\(((?:\s*\d{1,18}L?\s*[,)]){0,64}\s*\)?))");
  static const Field fortran_order("fortran_order", "(True|False)");
  const std::smatch element = descr.find(header, name);
  const char letter = element.str(2).front();
  const size_t size = std::stoul(element[3]);
  Array array{.bits = static_cast<int>(8 * size)};
  for (const session::ElementType& type : session::element_types()) {
    if (letter != 'V' && type.npy == letter && type.bits() == array.bits) array.type = &type;
  }
  // ml_dtypes saves float8_e5m2 as f1.
  const bool unnamed = (letter == 'V' && size != 0) || (letter == 'f' && size == 1);
  if (array.type == nullptr && !unnamed)
    refuse_use("{} holds elements of the type '{}{}', which no operator takes", name, letter, size);

  const std::string dims = shape.find(header, name)[1];
  static const std::regex digits(R"(\d+)");
  for (auto dim = std::sregex_iterator(dims.begin(), dims.end(), digits); dim != std::sregex_iterator(); ++dim)
    array.shape.push_back(std::stoll(dim->str()));
  const uint64_t bytes = session::count_of(array.shape) * size;
  if (contents.size() != bytes) {
    refuse_use("{} is {}: it has {} bytes of data, and its shape {} takes {}", name,
               contents.size() < bytes ? "cut short" : "longer than its header says", contents.size(),
               session::to_text(array.shape), bytes);
  }
  const size_t number = letter == 'c' ? size / 2 : size;
  for (size_t at = 0; element[1] == ">" && at < bytes; at += number)
    std::reverse(&contents[at], &contents[at + number]);
  array.data =
      fortran_order.find(header, name)[1] == "True" ? in_c_order(contents, array.shape, size) : std::move(contents);
  return array;
}

std::string npy_header(const session::ElementType& type, const session::Shape& shape) {
  constexpr size_t unit = 64;
  std::string text =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", type.bits() == 8 ? '|' : '<',
                  type.npy, type.bits() / 8, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  const size_t before = magic.size() + 4;
  text.resize((before + text.size() + unit) / unit * unit - before - 1, ' ');
  text += '\n';
  return std::string(magic) +
         std::string{1, 0, static_cast<char>(text.size() % 256), static_cast<char>(text.size() / 256)} + text;
}

}  // namespace ascsim::cli
