// Stands in for a Python with MuJoCo, so that workers are tested without one. Its bodies fall
// freely.
//
// The option `fault` makes a batch misbehave on its third request to advance. The fault `late`
// crashes only a batch of several worlds. Every process writes its pid to $FAKE_WORKER_LOG.
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

namespace {

using Json = nlohmann::json;

struct FakeBatch {  // NOLINT(bugprone-exception-escape): as for Message.
  Json request;
  std::vector<double> start;
  int step = 0;
  int advances = 0;
};

void log_process(pid_t id) {
  if (const char* path = std::getenv("FAKE_WORKER_LOG"))
    std::ofstream(path, std::ios::app) << id << "\n";
}

Json description(const Json& request) {
  const Json options = Json::parse(R"([
    {"name": "fault", "type": "choice", "default": "none", "choices":
      ["none", "refuse", "crash", "exit", "hang", "junk", "echo", "raise", "short", "nan", "full", "warn", "late"]},
    {"name": "solver", "type": "text", "default": null, "nullable": true},
    {"name": "deterministic", "type": "boolean", "default": false},
    {"name": "padmm.rho", "type": "number", "default": 1.0, "route": "config"},
    {"name": "sparse", "type": "boolean", "default": false, "route": "config"},
    {"name": "broad_phase", "type": "choice", "default": null, "nullable": true, "route": "collision",
     "choices": ["nxn", "sap"]},
    {"name": "deterministic", "type": "choice", "default": null, "nullable": true, "route": "collision",
     "choices": ["run_to_run"], "enumeration": "wp.DeterministicMode"}])");
  const std::string name = request["classes"][0];
  Json solver = {{"options", options}};
  if (name == "SolverVBD") solver = {{"unavailable", "AttributeError: no SolverVBD"}};
  if (name == "SolverXPBD")
    solver["options"].push_back({{"name", "only_here"}, {"type", "integer"}, {"default", 2}});
  return {{"versions", {{request["family"].get<std::string>(), "0.0.fake"}}},
          {"gpu", ""},
          {"solvers", {{name, solver}}}};
}

[[noreturn]] void hang_with_child() {
  static_cast<void>(std::signal(SIGTERM, SIG_IGN));
  if (const pid_t child = fork(); child != 0) log_process(child);
  while (true) pause();
}

Json advance(FakeBatch& batch, const std::string& fault, int steps) {
  batch.step += steps;
  Json reply = {{"seconds", 0.25 * steps}};
  if (++batch.advances != 3) return reply;
  std::cerr << "some chatter\nits last words" << std::endl;
  if (fault == "crash" || (fault == "late" && batch.request["worlds"] > 1)) kill(getpid(), SIGKILL);
  if (fault == "exit") _exit(7);
  if (fault == "hang") hang_with_child();
  if (fault == "junk") std::cout << "\x1b[31m\xff Segmentation fault" << std::endl;
  if (fault == "echo") std::cout << R"({"turn": 1, "bytes": 0, "warnings": []})" << std::endl;
  if (fault == "raise") reply["error"] = "RuntimeError: out of spoons";
  if (fault == "warn") reply["warnings"] = {"mind the gap"};
  return reply;
}

std::vector<double> states_of(const FakeBatch& batch, const std::string& fault) {
  const double time = batch.step * batch.request["scene"]["dt"].get<double>();
  std::vector<double> numbers = batch.start;
  for (std::size_t first = 0; first < numbers.size(); first += 13) {
    numbers[first + 2] -= 9.81 * time * time / 2;
    numbers[first + 9] -= 9.81 * time;
  }
  if (fault == "nan" && batch.step > 0) numbers[0] = std::nan("");
  if (fault == "short" && batch.step > 0) numbers.pop_back();
  return numbers;
}

Json answer(const Json& request, std::vector<double>& numbers) {
  static std::map<int, FakeBatch> batches;
  if (request["do"] == "describe") return description(request);
  FakeBatch& batch = batches[request["batch"]];
  if (request["do"] == "build") batch = {request, std::exchange(numbers, {})};
  const std::string fault = batch.request["scene"]["solver"]["arguments"].value("fault", "none");
  if (fault == "refuse") return {{"error", "NotImplementedError: needs CUDA"}};
  if (request["do"] == "advance") return advance(batch, fault, request["steps"]);
  if (request["do"] != "read") return {{"memory", 3'000'000}};
  numbers = states_of(batch, fault);
  return {{"overflowed", fault == "full" ? Json{0} : Json::array()},
          {"capacity", "`njmax`"},
          {"watermarks", Json::object()}};
}

}  // namespace

int main() try {
  log_process(getpid());
  std::string line;
  std::getline(std::cin, line);
  std::cout << "a wrapper's banner\nsteel-sweep worker" << std::endl;
  while (std::getline(std::cin, line)) {
    const Json request = Json::parse(line);
    std::vector<double> numbers(request["bytes"].get<std::size_t>() / sizeof(double));
    std::cin.read(reinterpret_cast<char*>(numbers.data()), request["bytes"]);
    Json reply = {{"turn", request["turn"]}, {"warnings", Json::array()}};
    reply.update(answer(request, numbers));
    reply["bytes"] = numbers.size() * sizeof(double);
    std::cout << reply.dump() << "\n";
    std::cout.write(reinterpret_cast<const char*>(numbers.data()), reply["bytes"]).flush();
  }
} catch (...) {
  return 1;
}
