#include "lib/sim/pack.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "kernels/measure/observe.h"

namespace steel_sweep {

Pack::Pack(const kernels::Backend& backend, const kernels::KernelArgs& args,
           std::span<const WorldStart> worlds)
    : backend_(&backend),
      layout_(backend.plan_memory(args, 0)),
      state_(layout_.state_bytes),
      first_step_(worlds[0].first_step) {
  assert(std::ssize(worlds) <= backend.lanes);
  for (std::size_t index = 0; index < static_cast<std::size_t>(backend.lanes); ++index) {
    const bool used = index < worlds.size();
    assert(!used || worlds[index].first_step == first_step_);
    write_world(lane(index), worlds[used ? index : 0], used);
    if (!used) continue;
    configs_.push_back(worlds[index].config);
    tables_.push_back(worlds[index].config->control_table());
  }
  if (std::ranges::none_of(tables_, &ControlTableView::varies)) tables_.clear();
}

Pack started_pack(const kernels::KernelArgs& args, const WorldStart& start) {
  Pack pack(kernels::kScalarBackend, args, {&start, 1});
  Workspace workspace;
  pack.advance(args, workspace, 0);
  return pack;
}

void Pack::set_controls(std::span<const Control> controls) {
  assert(controls.size() == configs_.size());
  tables_.clear();
  for (std::size_t index = 0; index < controls.size(); ++index)
    write_controls(lane(index), controls[index].view());
}

void Pack::reset(const kernels::KernelArgs& args, Workspace& workspace, std::size_t index,
                 const State& state) {
  check_reset(config(index), state, header().step);
  Pack fresh = started_pack(args, {configs_[index], state});
  for (const kernels::StateArray array : kArraysOfAReset)
    copy_array(fresh.lane(0), lane(index), array);
  backend_->forget_contacts(args, layout_, {state_.data(), scratch_in(workspace.scratch)},
                            static_cast<int>(index));
}

void Pack::set_parameters(std::size_t index, std::shared_ptr<const Model> model) {
  configs_[index] = with_parameters(config(index), std::move(model));
  write_parameters(lane(index), config(index));
}

std::byte* Pack::scratch_in(Buffer& buffer) const {
  if (buffer.size() < layout_.scratch_bytes) buffer = Buffer(layout_.scratch_bytes);
  return buffer.data();
}

void Pack::prefetch() {
  constexpr std::size_t kCacheLine = 64;  // Bytes.
  for (std::size_t byte = 0; byte < state_.size(); byte += kCacheLine)
    __builtin_prefetch(state_.data() + byte, 1, 2);
}

void Pack::advance(const kernels::KernelArgs& args, Workspace& workspace, int last_step) {
  // End the present chunk, since another pack may have overwritten the workspace's checkpoint.
  chunk_.end = header().step;
  if (metrics_states_.empty()) return skip_to(args, workspace, last_step);
  if (measure::is_at_start(metrics_states_[0])) {
    skip_to(args, workspace, 0);
    judge(workspace.frame);
  }
  while (header().step < last_step && is_wanted()) {
    int next = last_step;
    for (const measure::MetricsState& metrics : metrics_states_) {
      if (measure::wants_frames(metrics)) next = std::min(next, metrics.status->next_step);
    }
    skip_to(args, workspace, next);
    judge(workspace.frame);
  }
}

// A run that stops early is over once any of its worlds has failed.
bool Pack::is_wanted() const {
  return std::ranges::any_of(metrics_states_, [&](const measure::MetricsState& metrics) {
    const auto ends_run = [&](const measure::MetricsState& other) {
      return other.config == metrics.config && other.stops_early &&
             other.status->has_failed_for_good;
    };
    return measure::wants_frames(metrics) &&
           (!metrics.stops_early || std::ranges::none_of(metrics_states_, ends_run));
  });
}

void Pack::judge(Frame& frame) {
  for (std::size_t index = 0; index < metrics_states_.size(); ++index) {
    if (!measure::must_observe(metrics_states_[index], lane(index))) continue;
    read(index, frame);
    FrameView view = frame.view();
    view.lane = lane(index);
    measure::observe(metrics_states_[index], view);
  }
}

void Pack::steer_to(const kernels::KernelArgs& args, Buffer& scratch, int last_step) {
  if (tables_.empty() || last_step == header().step) return step_to(args, scratch, last_step);
  const auto steer = [&](int tick) {
    for (std::size_t index = 0; index < tables_.size(); ++index)
      write_controls(lane(index), tables_[index].at_tick(tick));
  };
  follow_controls(config(0).control_cadence, first_step_ + header().step, first_step_ + last_step,
                  steer, [&](int step) {
                    step_to(args, scratch, step - first_step_);
                    return header().wants_judge == 0 && header().doubt == kernels::Doubt::kNone;
                  });
}

// The lists at the end have room for every contact, and only what is in them is copied.
void Pack::copy_state(const Buffer& source, Buffer& target, const kernels::Layout& layout) {
  if (target.size() < layout.state_bytes) target = Buffer(layout.state_bytes);
  std::memcpy(target.data(), source.data(), layout.state[kernels::kAnchorHistory].offset);
  const auto& header = *reinterpret_cast<const kernels::PackHeader*>(source.data());
  const auto room =
      static_cast<std::size_t>(std::max(layout.pair_capacity * kernels::kMaxManifoldPoints, 1));
  for (const auto& [array, count] : {std::pair(kernels::kAnchorHistory, header.anchor_count),
                                     {kernels::kWarmContacts, header.warm_count},
                                     {kernels::kHeldContacts, header.held_count}}) {
    const auto [offset, bytes] = layout.state[array];
    std::memcpy(target.data() + offset, source.data() + offset,
                bytes / room * static_cast<std::size_t>(count));
  }
}

// Steps in chunks that skip far pairs. If a far pair might have mattered, the chunk is repeated
// from a checkpoint with every pair. While that keeps happening, exponentially more of the
// following chunks also keep every pair. If only the bound on the far pairs' rows was too high, the
// following chunks count those rows.
void Pack::skip_to(const kernels::KernelArgs& args, Workspace& workspace, int last_step) {
  constexpr int kChunkSteps = 32;
  constexpr int kMaxBackoff = 8;
  constexpr int kCountedChunks = 64;
  kernels::KernelArgs near_pairs = args;
  kernels::KernelArgs all_pairs = args;
  all_pairs.options.contacts.skips_far_pairs = false;
  if (last_step == 0 || !args.options.contacts.skips_far_pairs)
    return steer_to(all_pairs, workspace.scratch, last_step);
  while (header().step < last_step) {
    const int judged = header().step;
    if (judged >= chunk_.end) {
      if (chunk_.skips) chunk_.next_backoff = 0;
      chunk_.end = judged + kChunkSteps;
      chunk_.skips = chunk_.backoff == 0;
      chunk_.backoff -= chunk_.skips ? 0 : 1;
      chunk_.to_count = std::max(chunk_.to_count - 1, 0);
      chunk_.layout = layout_;
      if (chunk_.skips) copy_state(state_, workspace.checkpoint, layout_);
    }
    near_pairs.options.contacts.counts_far_rows =
        args.options.contacts.counts_far_rows || chunk_.to_count > 0;
    steer_to(chunk_.skips ? near_pairs : all_pairs, workspace.scratch,
             std::min(chunk_.end, last_step));
    const kernels::Doubt doubt = header().doubt;
    if (doubt == kernels::Doubt::kNone && header().wants_judge != 0) return;
    if (doubt == kernels::Doubt::kNone) continue;

    layout_ = chunk_.layout;
    copy_state(workspace.checkpoint, state_, layout_);
    chunk_.skips = false;
    if (doubt == kernels::Doubt::kRows && !near_pairs.options.contacts.counts_far_rows) {
      chunk_.to_count = kCountedChunks;
    } else {
      chunk_.backoff =
          std::exchange(chunk_.next_backoff, std::min(2 * chunk_.next_backoff + 1, kMaxBackoff));
    }
    while (header().step < judged) steer_to(all_pairs, workspace.scratch, judged);
  }
}

void Pack::step_to(const kernels::KernelArgs& args, Buffer& scratch, int last_step) {
  while (true) {
    backend_->advance(args, layout_, {state_.data(), scratch_in(scratch)}, last_step);
    const int needed = header().pairs_needed;
    if (needed <= layout_.pair_capacity) return;
    move_to(backend_->plan_memory(args, capacity_for(needed)));
  }
}

void Pack::move_to(const kernels::Layout& layout) {
  Buffer state(layout.state_bytes);
  for (int array = 0; array < kernels::kStateArrayCount; ++array) {
    const kernels::Segment& old = layout_.state[array];
    assert(old.bytes <= layout.state[array].bytes);
    std::memcpy(state.data() + layout.state[array].offset, state_.data() + old.offset, old.bytes);
  }
  state_ = std::move(state);
  layout_ = layout;
}

}  // namespace steel_sweep
