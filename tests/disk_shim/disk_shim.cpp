// Stands in for fsync() and fdatasync(). tests/crash/shimmed_disk.h is its other half. In the folder $BUSBAR_DISK_SHIM:
//   failing   If it exists, a pattern: the syncs of paths that match it fail.
//   synced/   If it exists, what each sync has made durable, by inode: a file's bytes, or a folder's inodes and names.

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <mutex>

namespace {

namespace fs = std::filesystem;

std::string inodeOf(const fs::path& path)
{
    struct stat status{};
    stat(path.c_str(), &status);
    return std::to_string(status.st_ino);
}

void record(const fs::path& opened, const fs::path& records)
{
    const fs::path draft = records / "draft";
    if (fs::is_directory(opened)) {
        std::ofstream listing(draft);
        for (const fs::directory_entry& entry : fs::directory_iterator(opened)) {
            listing << inodeOf(entry) << ' ' << entry.path().filename().string()
                    << (fs::is_directory(entry.path()) ? "/\n" : "\n");
        }
    } else {
        std::ofstream(draft) << std::ifstream(opened).rdbuf();
    }
    const fs::path finished = records / inodeOf(opened);
    if (!fs::exists(finished)) {
        open(opened.c_str(), O_PATH | O_CLOEXEC); // Never closed, so that no other file gets this inode.
    }
    fs::rename(draft, finished);
}

int pretendToSync(int descriptor)
{
    static std::mutex oneAtATime;
    const std::scoped_lock lock(oneAtATime);
    const char* folder = std::getenv("BUSBAR_DISK_SHIM");
    const fs::path orders = folder ? folder : "";
    const fs::path opened = "/proc/self/fd/" + std::to_string(descriptor);
    if (std::string pattern; std::getline(std::ifstream(orders / "failing"), pattern) &&
                             fnmatch(pattern.c_str(), fs::read_symlink(opened).c_str(), 0) == 0) {
        errno = EIO;
        return -1;
    }
    if (fs::exists(orders / "synced")) {
        record(opened, orders / "synced");
    }
    return 0;
}

} // namespace

extern "C" int fsync(int fd)
{
    return pretendToSync(fd);
}

extern "C" int fdatasync(int fildes)
{
    return pretendToSync(fildes);
}
