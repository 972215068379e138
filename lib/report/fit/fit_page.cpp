// The page of a fit. It needs no script: its plots are SVG, and tinyxml2 escapes the user's names.
#include <fmt/core.h>
#include <tinyxml2.h>

#include <algorithm>

#include "lib/io/files/embedded.h"
#include "lib/report/fit/fit_report.h"

namespace steel_sweep {
namespace {

constexpr double kPlotWidth = 560, kPlotHeight = 150, kLeftMargin = 62;  // px
constexpr std::size_t kMaxPoints = 700, kMaxPlots = 60;

struct Curve {
  const char* style;  // A class of web/fit.css.
  std::vector<double> values;
};

class FitPage {
 public:
  std::string write(const FitTask& task, const Fit& fit) {
    open("html", {{"lang", "en"}});
    open("head");
    empty("meta", {{"charset", "utf-8"}});
    empty("meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
    empty("link", {{"rel", "icon"}, {"href", "data:,"}});
    element("title", task.name + " – steel-sweep fit");
    element("style", std::string(std::ranges::find(page_files(), std::string_view("fit.css"),
                                                   &EmbeddedFile::name)
                                     ->text));
    close();
    open("body");
    for (const Table& table : fit_tables(task, fit)) add_table(table);
    std::size_t plots = 0;
    for (std::size_t index = 0; index < task.logs.size(); ++index) {
      const Log& log = task.logs[index];
      element("h2", log.name + (log.is_held_out ? " (held out)" : ""));
      for (std::size_t column = 0; column < log.channels.size() && plots++ < kMaxPlots; ++column)
        add_channel(log, log.channels[column], fit.before[index][column], fit.after[index][column]);
    }
    if (plots > kMaxPlots)
      element("p", fmt::format("Only the first {} measurements are plotted.", kMaxPlots));
    close();
    close();
    return fmt::format("<!doctype html>\n<!-- {}`. -->\n{}", kWrittenByUs, printer_.CStr());
  }

 private:
  using Attributes = std::vector<std::pair<const char*, std::string>>;

  void open(const char* tag, const Attributes& attributes = {}) {
    printer_.OpenElement(tag, true);
    for (const auto& [name, value] : attributes) printer_.PushAttribute(name, value.c_str());
  }
  void close() { printer_.CloseElement(true); }
  void empty(const char* tag, const Attributes& attributes) {
    open(tag, attributes);
    close();
  }
  void element(const char* tag, const std::string& text, const Attributes& attributes = {}) {
    open(tag, attributes);
    printer_.PushText(text.c_str());
    close();
  }
  void add_cell(const char* tag, const Cell& cell) {
    constexpr std::array<const char*, 4> kTones = {"plain", "good", "bad", "faint"};
    element(tag, cell.text, {{"class", kTones.at(static_cast<std::size_t>(cell.tone))}});
  }

  void add_table(const Table& table) {
    element("h2", table.title);
    if (!table.code.empty()) return element("pre", join(table.code, "\n"));
    open("table");
    open("tr");
    for (const Column& column : table.columns) element("th", column.heading);
    close();
    for (const std::vector<Cell>& row : table.rows) {
      open("tr");
      for (const Cell& cell : row) add_cell("td", cell);
      close();
    }
    close();
    for (const Cell& footnote : table.footnotes) add_cell("p", footnote);
  }

  void add_channel(const Log& log, const Channel& channel, const std::vector<double>& before,
                   const std::vector<double>& after) {
    std::vector<double> residuals(after.size());
    std::ranges::transform(after, channel.values, residuals.begin(), std::minus());
    open("div", {{"class", "channel"}});
    add_plot(fmt::format("{} ({})", channel.name, channel.unit), log.times,
             {{"log", channel.values}, {"before", before}, {"fit", after}});
    add_plot(fmt::format("Its residual, fit minus log ({})", channel.unit), log.times,
             {{"residual", residuals}});
    close();
  }

  // The first curve sets the scale, so that a simulation that runs away does not flatten the log.
  void add_plot(const std::string& title, const std::vector<double>& times,
                const std::vector<Curve>& curves) {
    double low = kInfinity;
    double high = -kInfinity;
    for (const double value : curves[0].values) {
      low = std::fmin(low, value);
      high = std::fmax(high, value);
    }
    if (low > high) low = high = 0;
    const double room = std::max(0.1 * (high - low), 1e-9);
    const auto x_of = [&](double time) {
      return kLeftMargin + (kPlotWidth - kLeftMargin) * (time - times[0]) /
                               std::max(times.back() - times[0], 1e-9);
    };
    const auto y_of = [&](double value) {
      return kPlotHeight * std::clamp((high + room - value) / (high - low + 2 * room), 0.0, 1.0);
    };
    open("figure");
    open("figcaption");
    printer_.PushText(title.c_str());
    for (const Curve& curve : curves.size() > 1 ? std::span(curves) : std::span<const Curve>())
      element("span", curve.style, {{"class", curve.style}});
    close();
    open("svg", {{"viewBox", fmt::format("0 0 {} {}", kPlotWidth, kPlotHeight + 16)},
                 {"role", "img"},
                 {"aria-label", title}});
    for (const double value : {low, high}) {
      empty("path", {{"class", "grid"},
                     {"d", fmt::format("M{} {:.1f}H{}", kLeftMargin, y_of(value), kPlotWidth)}});
      add_label(format_rounded(value, 3), kLeftMargin - 4, y_of(value) + 4, "end");
    }
    add_label(format_rounded(times[0], 3) + " s", kLeftMargin, kPlotHeight + 12, "start");
    add_label(format_rounded(times.back(), 3) + " s", kPlotWidth, kPlotHeight + 12, "end");
    for (const Curve& curve : curves) {
      std::string points;
      for (std::size_t row = 0; row < times.size(); row += times.size() / kMaxPoints + 1) {
        if (std::isfinite(curve.values[row]))
          points += fmt::format("{:.1f},{:.1f} ", x_of(times[row]), y_of(curve.values[row]));
      }
      empty("polyline", {{"class", curve.style}, {"points", points}});
    }
    close();
    close();
  }

  void add_label(const std::string& text, double x, double y, const char* anchor) {
    element("text", text,
            {{"x", fmt::format("{:.1f}", x)},
             {"y", fmt::format("{:.1f}", y)},
             {"text-anchor", anchor}});
  }

  tinyxml2::XMLPrinter printer_;
};

}  // namespace

std::string fit_page(const FitTask& task, const Fit& fit) { return FitPage().write(task, fit); }

}  // namespace steel_sweep
