// steel_sweep._core, which worlds.py wraps. Every call that can take long releases the GIL.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "lib/base/parallel.h"
#include "lib/remote/engines.h"
#include "lib/study/check/check.h"
#include "lib/study/run/open_worlds.h"
#include "lib/study/run/verdict.h"
#include "lib/study/sweep/sweep.h"

namespace nb = nanobind;

namespace steel_sweep {
namespace {

using Input = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
using Output = nb::ndarray<double, nb::c_contig, nb::device::cpu>;

// Lets Ctrl-C end a wait for an engine.
void check_signals(double /*seconds*/) {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

EngineSetup setup_for(const std::string& python, const std::string& package_python, int threads) {
  return {python, "auto", kDefaultEngineTimeout, threads, check_signals, package_python};
}

class PythonWorlds {
 public:
  // `source` is a path, or with `is_text` the file's text.
  PythonWorlds(const std::string& source, bool is_text, const Names& overrides,
               const Names& allowed, int threads, const std::string& python,
               const std::string& package_python)
      : engines_(setup_for(python, package_python, 1)),
        engine_(engines_.beside(make_cpu_engine())) {
    Sweep sweep =
        is_text ? read_sweep(Document{"dict", "", parse_yaml("dict", source)}, engines_.importer)
                : read_sweep(source, engines_.importer);
    for (const std::string& code : allowed) allow(sweep, code, {});
    Plan plan = make_plan(sweep, overrides, engines_);
    const SourceLocation place = place_named(plan.inputs[0].path);
    if (plan.runs.size() != 1)
      throw InputError(
          place, "this has " + count_of(std::ssize(plan.runs), "run") + ", and Worlds takes one",
          "give a scene, or fix the grid's settings with `set`");
    add_checks(plan);
    if (const Diagnosis error = first_error_finding(plan.runs[0]); error.status != Status::kOk)
      throw InputError(place, error.message, "mend that, or list the code under `allow`");
    notes = plan.notes;
    if (has_controller(plan.runs[0]))
      notes.emplace_back("Worlds does not call the scene's controller; pass commands to `step`");
    worlds_ = std::make_unique<OpenWorlds>(plan.runs[0], *engine_,
                                           threads > 0 ? threads : available_threads());
    info_ = worlds_->info();
  }

  nb::dict model() const {
    nb::dict fields;
    fields["worlds"] = info_.worlds;
    fields["first_world"] = info_.first_world;
    fields["seed"] = info_.seed;
    fields["joint_names"] = info_.joints;
    fields["body_names"] = info_.bodies;
    fields["actuator_names"] = info_.actuators;
    fields["com"] = info_.centres;
    return fields;
  }

  void step(const std::array<std::optional<Input>, kCommandNames.size()>& arrays) {
    Commands commands;
    for (std::size_t kind = 0; kind < commands.size(); ++kind) {
      if (const std::optional<Input>& array = arrays[kind])
        commands[kind] = {array->data(), array->size()};
    }
    const nb::gil_scoped_release released;
    worlds_->step_frame(commands);
  }

  void read(const Output& state) {
    if (state.size() != size()) throw std::invalid_argument("the state has the wrong size");
    const nb::gil_scoped_release released;
    worlds_->loop().read_state({state.data(), state.size()});
  }

  std::vector<std::size_t> failed() const {
    std::vector<std::size_t> found;
    for (std::size_t world = 0; world < info_.worlds; ++world) {
      if (worlds_->loop().has_failed(world)) found.push_back(world);
    }
    return found;
  }

  void reset(const std::vector<std::size_t>& chosen) {
    for (const std::size_t world : chosen) {
      if (world >= info_.worlds) throw std::out_of_range("there is no such world");
      worlds_->reset(world);
    }
  }

  void restart() { worlds_->restart(); }
  double time() const { return worlds_->time(); }
  std::size_t size() const { return state_size(info_); }

  Names notes;

 private:
  Engines engines_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<OpenWorlds> worlds_;
  WorldsInfo info_;
};

void raise_own(const char* name, const std::exception& error) {
  PyErr_SetString(nb::module_::import_("steel_sweep.errors").attr(name).ptr(), error.what());
}

void translate(const std::exception_ptr& caught, void* /*payload*/) {
  try {
    std::rethrow_exception(caught);
  } catch (const InputError& error) {
    raise_own("InputError", error);
  } catch (const RunError& error) {
    raise_own("RunError", error);
  } catch (const EngineFailure& error) {
    raise_own("RunError", error);
  }
}

}  // namespace
}  // namespace steel_sweep

// nanobind's macro decides the names, and how `module` is passed.
// NOLINTBEGIN(performance-unnecessary-value-param,readability-identifier-naming)
NB_MODULE(_core, module) {
  using steel_sweep::Names;
  using steel_sweep::PythonWorlds;
  using Text = const std::string&;
  const nb::call_guard<nb::gil_scoped_release> released;
  nb::register_exception_translator(steel_sweep::translate);
  nb::class_<PythonWorlds>(module, "Worlds")
      .def(nb::init<Text, bool, const Names&, const Names&, int, Text, Text>(), released)
      .def_ro("notes", &PythonWorlds::notes)
      .def("model", &PythonWorlds::model)
      .def("step", &PythonWorlds::step)
      .def("read", &PythonWorlds::read)
      .def("failed", &PythonWorlds::failed)
      .def("reset", &PythonWorlds::reset, released)
      .def("restart", &PythonWorlds::restart, released)
      .def("time", &PythonWorlds::time)
      .def("size", &PythonWorlds::size);
}
// NOLINTEND(performance-unnecessary-value-param,readability-identifier-naming)
