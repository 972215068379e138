#include "lib/remote/protocol.h"

#include <fmt/core.h>

#include <cstring>

#include "lib/io/files/embedded.h"
#include "lib/io/files/stored_json.h"

namespace steel_sweep {
namespace {

// Makes the modules on the first line of input importable. The current folder comes off the path,
// so that no file in it can stand in for a module.
constexpr const char* kBootstrap = R"(import sys
sys.path[:] = [entry for entry in sys.path if entry]
import importlib.util, json
class Sent:
    sources = json.loads(sys.stdin.buffer.readline())
    def find_spec(self, name, *rest):
        return importlib.util.spec_from_loader(name, self) if name + ".py" in self.sources else None
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        name = module.__name__ + ".py"
        exec(compile(self.sources[name], "<" + name + ">", "exec"), module.__dict__)
sys.meta_path.insert(0, Sent())
importlib.import_module(sys.argv.pop()).main())";

constexpr std::string_view kGreeting = "steel-sweep worker";
constexpr std::size_t kLongestLine = std::size_t{16} << 20U;
constexpr std::size_t kLargestReply = std::size_t{4} << 30U;
constexpr int kMaxBannerLines = 1000;

std::string as_line(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::string junk(std::string_view line) {
  return fmt::format("printed `{}` in place of an answer", printable(line.substr(0, 60)));
}

}  // namespace

nlohmann::ordered_json read_reply_header(std::string_view line, int turn) {
  Stored header;
  if (!ErrorList().attempt([&] { header = parse_stored(line, {}, ""); })) return nullptr;
  if (!header.is_object() || header["turn"] != turn || !header["bytes"].is_number_unsigned())
    return nullptr;
  const auto bytes = header["bytes"].get<std::size_t>();
  return bytes <= kLargestReply && bytes % sizeof(double) == 0 ? header : nullptr;
}

void Worker::start() {
  received_.clear();
  dropped_.clear();
  first_batch_ = next_batch_;
  try {
    process_ = std::make_unique<Process>(Names{setup_.python, "-c", kBootstrap, module_});
  } catch (const RunError& error) {
    throw EngineFailure(error.what());
  }
  nlohmann::ordered_json sources;
  for (const EmbeddedFile& file : worker_files()) sources[std::string(file.name)] = file.text;
  send(as_line(sources));
  // A script that wraps the interpreter may print a banner first.
  for (int lines = 0; true; ++lines) {
    const std::string line = take_line();
    if (line == kGreeting) return;
    if (lines == kMaxBannerLines) reject(junk(line));
  }
}

void Worker::reject(const std::string& complaint) {
  process_.reset();
  throw EngineFailure("the worker " + complaint);
}

void Worker::report_end() {
  const std::string ending = process_->finish();
  const std::string words = process_->last_words();
  reject(words.empty() ? ending : fmt::format("{}; it last printed: {}", ending, words));
}

void Worker::check_patience() {
  setup_.waiting(waited_.seconds());
  // This throws from inside a Process call, so it cannot destroy the process; `call` does that.
  if (waited_.seconds() > setup_.timeout) {
    throw EngineFailure(fmt::format(
        "the worker gave no answer for {} s and was stopped; --engine-timeout allows more",
        format_rounded(setup_.timeout)));
  }
}

void Worker::send(std::string_view bytes) {
  if (!process_->send(bytes, [this] { check_patience(); })) report_end();
}

void Worker::receive_more() {
  if (!process_->receive(received_, [this] { check_patience(); })) report_end();
}

std::string Worker::take(std::size_t count) {
  while (received_.size() < count) receive_more();
  std::string bytes = received_.substr(0, count);
  received_.erase(0, count);
  return bytes;
}

std::string Worker::take_line() {
  while (received_.find('\n') == std::string::npos) {
    if (received_.size() > kLongestLine) reject(junk(received_));
    receive_more();
  }
  std::string line = take(received_.find('\n') + 1);
  line.pop_back();
  return line;
}

Message Worker::exchange(Message request) {
  if (!process_) start();
  if (request.header["do"] == "build") request.header["batch"] = next_batch_++;
  request.header["turn"] = ++turn_;
  request.header["drop"] = std::exchange(dropped_, {});
  request.header["bytes"] = request.numbers.size() * sizeof(double);
  send(as_line(request.header));
  send({reinterpret_cast<const char*>(request.numbers.data()),
        request.numbers.size() * sizeof(double)});

  const std::string line = take_line();
  Message reply = {read_reply_header(line, turn_)};
  if (reply.header.is_null()) reject(junk(line));
  const std::string bytes = take(reply.header["bytes"]);
  reply.numbers.resize(bytes.size() / sizeof(double));
  if (!bytes.empty()) std::memcpy(reply.numbers.data(), bytes.data(), bytes.size());
  return reply;
}

Message Worker::call(Message request) {
  // An engine that refuses its options is still sound. One that fails in a step may not be.
  const bool survives_error = request.header["do"] == "describe" || request.header["do"] == "build";
  waited_ = {};
  Message reply;
  try {
    reply = exchange(std::move(request));
  } catch (...) {
    process_.reset();
    throw;
  }
  if (!reply.header.contains("error")) return reply;
  if (!survives_error) process_.reset();
  const auto& error = reply.header["error"];
  throw EngineFailure(printable(error.is_string() ? error.get<std::string>() : as_line(error)));
}

bool Worker::holds(int batch) const { return process_ && batch >= first_batch_; }

void Worker::drop_batch(int batch) {
  if (holds(batch)) dropped_.push_back(batch);
}

}  // namespace steel_sweep
