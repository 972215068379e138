#include "lib/io/scene/read_ply.h"

#include <array>
#include <bit>
#include <map>
#include <sstream>

#include "lib/model/mesh/mesh.h"

namespace steel_sweep {
namespace {

class PlyReader {
 public:
  PlyReader(const std::string& bytes, SourceLocation place, MeshRefusal refusal)
      : refusal_(std::move(refusal)), place_(std::move(place)), stream_(bytes) {}

  Surface read() {
    read_header();
    for (const Element& element : elements_) {
      if (element.name == "face") check_triangle_count(static_cast<double>(element.count), place_);
      for (long long item = 0; item < element.count && !element.properties.empty(); ++item)
        read_item(element);
    }
    for (const auto& corners : surface_.triangles) {
      if (std::ranges::max(corners) >= std::ssize(surface_.points))
        throw refusal_("a face names a point that it lacks");
    }
    if (surface_.points.empty()) throw refusal_("it has no points");
    check_triangle_count(static_cast<double>(surface_.triangles.size()), place_);
    return std::move(surface_);
  }

 private:
  using ReadNumber = double (PlyReader::*)();

  struct Property {
    std::string name;
    ReadNumber length = nullptr;  // Set for a list.
    ReadNumber value = nullptr;
  };

  struct Element {
    std::string name;
    long long count = 0;
    std::vector<Property> properties;
  };

  template <class Number>
  double number() {
    double value = 0;
    if (format_ == "ascii") {
      stream_ >> value;
    } else {
      std::array<char, sizeof(Number)> raw{};
      stream_.read(raw.data(), raw.size());
      if ((format_ == "binary_big_endian") != (std::endian::native == std::endian::big))
        std::ranges::reverse(raw);
      value = static_cast<double>(std::bit_cast<Number>(raw));
    }
    if (!stream_) throw refusal_("it has fewer numbers than its header says");
    return value;
  }

  ReadNumber reader_of(const std::string& type) const {
    static const std::map<std::pair<std::string, std::string>, ReadNumber> readers = {
        {{"char", "int8"}, &PlyReader::number<std::int8_t>},
        {{"uchar", "uint8"}, &PlyReader::number<std::uint8_t>},
        {{"short", "int16"}, &PlyReader::number<std::int16_t>},
        {{"ushort", "uint16"}, &PlyReader::number<std::uint16_t>},
        {{"int", "int32"}, &PlyReader::number<std::int32_t>},
        {{"uint", "uint32"}, &PlyReader::number<std::uint32_t>},
        {{"float", "float32"}, &PlyReader::number<float>},
        {{"double", "float64"}, &PlyReader::number<double>}};
    for (const auto& [names, reader] : readers) {
      if (type == names.first || type == names.second) return reader;
    }
    throw refusal_("its header has a property of no known type");
  }

  void read_header() {
    for (std::string line; std::getline(stream_, line);) {
      std::istringstream words(line);
      const auto word = [&] {
        std::string text;
        words >> text;
        return text;
      };
      const std::string key = word();
      if (key == "end_header" && !format_.empty()) return;
      if (key == "format") format_ = word();
      if (key == "element") {
        Element& element = elements_.emplace_back();
        words >> element.name >> element.count;
      }
      if (key != "property" || elements_.empty()) continue;
      Property& property = elements_.back().properties.emplace_back();
      const std::string type = word();
      if (type == "list") property.length = reader_of(word());
      property.value = reader_of(type == "list" ? word() : type);
      property.name = word();
    }
    throw refusal_("it has no whole PLY header");
  }

  int index(ReadNumber reader) {
    const double value = (this->*reader)();
    if (!(value >= 0 && value < 1e9)) throw refusal_("a count or an index is out of range");
    return static_cast<int>(value);
  }

  // A polygon becomes a fan of triangles.
  void read_face(ReadNumber reader, int corners) {
    Triangle triangle{};
    for (int corner = 0; corner < corners; ++corner) {
      triangle[1] = std::exchange(triangle[2], index(reader));
      if (corner == 0) triangle[0] = triangle[2];
      if (corner >= 2) surface_.triangles.push_back(triangle);
    }
  }

  void read_item(const Element& element) {
    Vector point;
    for (const auto& [name, length, value] : element.properties) {
      const int count = length != nullptr ? index(length) : 1;
      if (element.name == "face" && name.starts_with("vertex_ind")) {
        read_face(value, count);
        continue;
      }
      double last = 0;
      for (int entry = 0; entry < count; ++entry) last = (this->*value)();
      if (name == "x") point.x = last;
      if (name == "y") point.y = last;
      if (name == "z") point.z = last;
    }
    if (element.name != "vertex") return;
    if (!(length(point) < 1e9)) throw refusal_("a point is not finite");
    surface_.points.push_back(point);
  }

  MeshRefusal refusal_;
  SourceLocation place_;
  std::istringstream stream_;
  std::string format_;
  std::vector<Element> elements_;
  Surface surface_;
};

}  // namespace

Surface read_ply(const std::string& bytes, const SourceLocation& place,
                 const MeshRefusal& refusal) {
  return PlyReader(bytes, place, refusal).read();
}

}  // namespace steel_sweep
