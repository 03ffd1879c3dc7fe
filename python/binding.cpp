// Gives Python a worker process and its comparison: requests and replies are plain objects, and tensors are bytes.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "ascsim/abi/base.h"
#include "chips/chips.h"
#include "runtime/options.h"
#include "session/comparison.h"
#include "session/elements.h"
#include "session/session.h"

namespace {

namespace nb = nanobind;
using namespace ascsim::session;

// Text goes through the file system's encoding, since paths may hold any bytes.
Json to_json(nb::handle value) {
  if (value.is_none()) return nullptr;
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::isinstance<nb::float_>(value)) return nb::cast<double>(value);
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::filesystem::path>(value).string();
  if (nb::isinstance<nb::int_>(value)) {
    if (uint64_t number = 0; nb::try_cast(value, number)) return number;
    if (int64_t number = 0; nb::try_cast(value, number)) return number;
    return nb::cast<double>(value);  // which no integer parameter takes
  }
  const bool keyed = nb::isinstance<nb::dict>(value);
  Json items = keyed ? Json::object() : Json::array();
  for (const nb::handle item : value) {
    if (keyed) {
      items[nb::cast<std::string>(item)] = to_json(value[item]);
    } else {
      items.push_back(to_json(item));
    }
  }
  return items;
}

nb::object from_json(const Json& value) {
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
  }
  if (value.is_boolean()) return nb::bool_(value.get<bool>());
  if (value.is_number_float()) return nb::float_(value.get<double>());
  if (value.is_number_unsigned()) return nb::int_(value.get<uint64_t>());
  if (value.is_number()) return nb::int_(value.get<int64_t>());
  if (value.is_array()) {
    nb::list list;
    for (const Json& item : value) list.append(from_json(item));
    return list;
  }
  if (value.is_null()) return nb::none();
  nb::dict dictionary;
  for (const auto& [key, item] : value.items()) dictionary[key.c_str()] = from_json(item);
  return dictionary;
}

nb::object to_array(Blob blob) {
  auto* kept = new Blob(std::move(blob));
  const nb::capsule owner(kept, [](void* ended) noexcept { delete static_cast<Blob*>(ended); });
  return nb::cast(nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>>(kept->data(), {kept->size()}, owner));
}

using Array = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

nb::tuple ask(Session& session, const nb::dict& request, const std::vector<Array>& arrays) {
  const Json head = to_json(request);
  std::vector<Bytes> blobs;
  blobs.reserve(arrays.size());
  for (const Array& array : arrays) blobs.push_back(std::as_bytes(std::span(array.data(), array.size())));
  Message reply = [&] {
    const nb::gil_scoped_release others_may_run;
    return session.ask(head, blobs);
  }();
  nb::list results;
  for (Blob& blob : reply.blobs) results.append(to_array(std::move(blob)));
  return nb::make_tuple(from_json(reply.head), results);
}

nb::object chip_facts(const std::string& name) {
  const ascsim::chips::Model* model = ascsim::chips::find_model(name);
  if (model == nullptr) throw nb::value_error(("unknown chip " + name).c_str());
  return from_json({{"block_bytes", ascsim::abi::block_bytes},
                    {"repeat_bytes", ascsim::abi::repeat_bytes},
                    {"ub_bytes", model->architecture->usable_ub(true, true)},
                    {"vector_cores", model->vector_cores},
                    {"cube_cores", model->cube_cores}});
}

Numbers numbers_of(const Array& bytes, const std::string& type_name, uint64_t count) {
  const ElementType* type = find_element_type(type_name);
  if (type == nullptr || bytes.size() * 8 / type->bits() < count)
    throw nb::value_error(("the bytes are not enough numbers of " + type_name).c_str());
  return {type->code, reinterpret_cast<const std::byte*>(bytes.data())};
}

nb::object compare(const Array& output, const std::string& type, const Array& expected,
                   const std::string& expected_type, uint64_t elements, uint64_t parts, std::optional<double> rtol,
                   std::optional<double> atol) {
  const Differences found =
      differences(numbers_of(output, type, elements * parts), numbers_of(expected, expected_type, elements * parts),
                  elements, parts, {rtol, atol});
  Json worst = Json::array();
  for (const Miss& miss : found.worst) worst.push_back(miss.index / parts);
  return from_json({{"count", found.count}, {"worst", worst}, {"rtol", found.relative}, {"atol", found.absolute}});
}

void run_signal_handlers() {
  const nb::gil_scoped_acquire lock;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

NB_MODULE(_session, module) {  // NOLINT(performance-unnecessary-value-param): the macro declares it
  module.attr("ROOT") = ASCSIM_ROOT;
  nb::set_leak_warnings(false);  // an operator may live until the interpreter ends
  module.def("chip_facts", chip_facts);
  module.def("has_type", [](const std::string& name) { return find_element_type(name) != nullptr; });
  module.def("compare", compare, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none());
  nb::class_<Session>(module, "Session")
      .def("__init__",
           [](Session* self, const std::filesystem::path& root, const std::filesystem::path& options) {
             ascsim::runtime::Options parsed;
             try {
               parsed = ascsim::runtime::parse_options(options.native());
               ascsim::runtime::open_files(parsed);
             } catch (const ascsim::Refusal& refusal) {
               throw nb::value_error(refusal.what());
             }
             new (self) Session(root, options, run_signal_handlers);
             if (!parsed.profile.empty()) self->spare_when_idle();
           })
      .def("ask", ask)
      .def("kill", &Session::kill);
}
