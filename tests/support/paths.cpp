#include "support/paths.h"

#include "model/error.h"

#include <QCoreApplication>
#include <QDir>

namespace busbar::test {

QString sourceFile(const QString& relativePath)
{
    return QDir::cleanPath(QDir(BUSBAR_SOURCE_DIR).filePath(relativePath));
}

QString referenceFile(const QString& relativePath)
{
    const QDir folder(qEnvironmentVariable("BUSBAR_REFERENCE", sourceFile("../shared/reference")));
    return folder.exists(relativePath) ? folder.filePath(relativePath) : QString();
}

QString builtProgram(const QString& name)
{
    return QDir(QCoreApplication::applicationDirPath()).filePath(name);
}

QByteArray contentsOf(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(ErrorKind::InvalidArgument, path + ": " + file.errorString());
    }
    return file.readAll();
}

} // namespace busbar::test
