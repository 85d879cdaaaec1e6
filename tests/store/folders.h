#pragma once

#include "model/error.h"
#include "support/paths.h"

#include <QDirIterator>

#include <map>

namespace busbar::test {

/// Files' bytes by their relative paths.
using FolderContents = std::map<QString, QByteArray>;

/// Without lock files, which come and go with each try to open a data folder.
inline FolderContents contentsOfFolder(const QString& folder)
{
    FolderContents contents;
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        if (const QString path = files.next(); !path.endsWith(".lock")) {
            contents[QDir(folder).relativeFilePath(path)] = contentsOf(path);
        }
    }
    return contents;
}

inline void writeFile(const QString& path, const QByteArray& bytes)
{
    QFile file(path);
    if (!QDir().mkpath(QFileInfo(path).path()) || !file.open(QIODevice::WriteOnly) || file.write(bytes) < 0) {
        throw Error(ErrorKind::Storage, path + ": " + file.errorString());
    }
}

inline void writeFolder(const QString& folder, const FolderContents& contents)
{
    for (const auto& [path, bytes] : contents) {
        writeFile(QDir(folder).filePath(path), bytes);
    }
}

/// A data folder as the first version with that format left it. These are never to be regenerated.
inline FolderContents folderOfFormat(int format)
{
    return contentsOfFolder(sourceFile(QString("tests/store/formats/%1").arg(format)));
}

} // namespace busbar::test
