// Memory for measuring, in the place where the measuring is done: the host, or a GPU.
#pragma once

#include <cstring>
#include <memory_resource>
#include <ranges>
#include <type_traits>

#include "kernels/precise/list.h"

namespace steel_sweep {

// An arena's addresses may be a GPU's, so the host reads them only through `on_host`.
class Arena {
 public:
  // Only kVerdict and kRecording memory is ever fetched to the host.
  enum class Use { kGiven, kWorking, kVerdict, kRecording };

  virtual ~Arena() = default;

  // Shares items that outlive the arena and do not change. The arena copies them once at most.
  template <class Items, class Item = std::ranges::range_value_t<Items>>
  List<const Item> borrow(const Items& items) {
    return list_at<const Item>(borrow_bytes(items.data(), bytes_of(items)), items.size());
  }

  template <class Items, class Item = std::ranges::range_value_t<Items>>
  List<const Item> copy(const Items& items) {
    return list_at<const Item>(copy_bytes(items.data(), bytes_of(items)), items.size());
  }

  template <class Item>
  List<Item> zeros(std::size_t count, Use use = Use::kWorking) {
    return list_at<Item>(zero_bytes(count * sizeof(Item), use), count);
  }

  // Brings what `on_host` shows up to date.
  virtual void fetch(Use use) = 0;

  template <class Item>
  List<const Item> on_host(List<Item> list) const {
    return list_at<const Item>(list.empty() ? nullptr : host_address(list.data()), list.size());
  }

 protected:
  static constexpr std::size_t kAlignment = alignof(double);

  virtual const void* borrow_bytes(const void* source, std::size_t bytes) = 0;
  virtual const void* copy_bytes(const void* source, std::size_t bytes) = 0;
  virtual void* zero_bytes(std::size_t bytes, Use use) = 0;
  virtual const void* host_address(const void* address) const = 0;

 private:
  template <class Items>
  static std::size_t bytes_of(const Items& items) {
    return items.size() * sizeof *items.data();
  }

  template <class Item, class Void>
  static List<Item> list_at(Void* address, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<Item> && alignof(Item) <= kAlignment);
    return {static_cast<Item*>(address), count};
  }
};

class HostArena : public Arena {
 public:
  void fetch(Use /*use*/) override {}

 private:
  const void* borrow_bytes(const void* source, std::size_t /*bytes*/) override { return source; }
  const void* copy_bytes(const void* source, std::size_t bytes) override {
    return bytes == 0 ? nullptr : std::memcpy(memory_.allocate(bytes, kAlignment), source, bytes);
  }
  void* zero_bytes(std::size_t bytes, Use /*use*/) override {
    return bytes == 0 ? nullptr : std::memset(memory_.allocate(bytes, kAlignment), 0, bytes);
  }
  const void* host_address(const void* address) const override { return address; }

  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace steel_sweep
