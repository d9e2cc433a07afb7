// Temporary storage that is at hand when CUB or Thrust is timed.
#pragma once
#include "cuda.cuh"

#include <vector>

inline void *storage;
inline size_t storage_size;

// Grows the storage, which the first run does, so that a timed one makes just one call.
template <class Call> void with_storage_for(int64_t count, Call call)
{
    static int64_t count_sized;
    if (count != count_sized) {
        size_t needed = 0;
        must(call(nullptr, needed));
        if (needed > storage_size) {
            must(cudaFree(storage));
            must(cudaMalloc(&storage, storage_size = needed));
        }
        count_sized = count;
    }
    size_t size = storage_size;
    must(call(storage, size));
}

// An allocator for Thrust that keeps its blocks.
class block_cache
{
  public:
    using value_type = char;

    char *allocate(std::ptrdiff_t size)
    {
        for (block &kept : blocks) {
            if (!kept.is_taken && kept.size >= size) {
                kept.is_taken = true;
                return kept.start;
            }
        }
        block fresh = {nullptr, size, true};
        must(cudaMalloc(&fresh.start, size));
        blocks.push_back(fresh);
        return fresh.start;
    }

    void deallocate(char *start, size_t)
    {
        for (block &kept : blocks)
            if (kept.start == start)
                kept.is_taken = false;
    }

  private:
    struct block {
        char *start;
        std::ptrdiff_t size;
        bool is_taken;
    };
    std::vector<block> blocks;
};
