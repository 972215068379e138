// The `import`, `init` and `capture` commands.
#include <fmt/core.h>

#include "apps/steel-sweep/commands.h"
#include "apps/steel-sweep/console.h"
#include "lib/io/files/output_folder.h"
#include "lib/study/init/capture.h"
#include "lib/study/init/project.h"

namespace steel_sweep {
namespace {

void expect_model(const std::string& file) {
  if (!is_model_file(file))
    throw InputError(place_named(file), "this is not a model", "name a URDF, MJCF or USD file");
}

}  // namespace

ExitCode import_model(const Arguments& arguments, const Engines& engines) {
  expect_model(arguments.subject);
  const std::filesystem::path target = arguments.out.value_or("");
  const ImportedScene scene =
      imported_scene(arguments.subject, target.parent_path(), engines.importer);
  std::ranges::for_each(scene.notes, print_note);
  arguments.out ? write_editable_file(target, scene.text) : print_result(scene.text);
  return kPassed;
}

ExitCode capture_model(const Arguments& arguments, const Engines& engines) {
  CaptureRequest request = arguments.capture;
  request.script = arguments.subject;
  if (request.script.extension() != ".py")
    throw InputError(place_named(arguments.subject), "this is not a Python script",
                     "name a .py file; a model file needs no capturing, and can be run as it is");
  const std::filesystem::path sweep =
      arguments.out.value_or(request.script.stem().string() + ".yaml");
  if (!contains({".yaml", ".yml"}, sweep.extension().string()))
    throw InputError(place_named(sweep.string()), "a sweep's name ends in .yaml",
                     "give such a name to -o");
  const Capture capture = capture_script(request, sweep, engines);
  std::ranges::for_each(capture.notes, print_note);
  for (const std::string& line : capture.dropped)
    print_note(line + "; only the script's own solver has that");
  print_result(printable(sweep.string()) + "\n" + printable(capture.builder.string()) + "\n");
  print_message(capture.summary + "\nNext: steel-sweep " + printable(sweep.string()));
  return kPassed;
}

ExitCode start_project(const Arguments& arguments, const Engines& engines) {
  const std::filesystem::path folder = arguments.out.value_or(".");
  Project project = example_project();
  std::string first = "sweeps/stack.yaml";
  if (!arguments.subject.empty()) {
    expect_model(arguments.subject);
    catch_interrupts();
    ProgressLine line;
    project = project_for(arguments.subject, folder, engines,
                          {*make_cpu_engine(), arguments.threads, line.reporter()});
    first = project.files.at(1).name;
  }
  std::ranges::for_each(project.notes, print_note);
  link_schemas(project);
  write_project(project, folder);
  const auto shown = [&](const std::string& name) {
    return printable((folder / name).lexically_normal().string());
  };
  for (const ProjectFile& file : project.files) print_result(shown(file.name) + "\n");
  print_message("Next: steel-sweep " + shown(first));
  return kPassed;
}

}  // namespace steel_sweep
