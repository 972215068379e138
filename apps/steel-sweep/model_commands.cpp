// The `import` and `init` commands.
#include <fmt/core.h>

#include "apps/steel-sweep/commands.h"
#include "apps/steel-sweep/console.h"
#include "lib/io/files/output_folder.h"
#include "lib/study/init/project.h"

namespace steel_sweep {
namespace {

void expect_model(const std::string& file) {
  if (!is_model_file(file))
    throw InputError(place_named(file), "this is not a model", "name a .urdf, .xml or .mjcf file");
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
