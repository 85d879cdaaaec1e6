#include "ui/widgets/save_file.h"

#include "model/background.h"

#include <QCoreApplication>
#include <QSaveFile>
#include <QThreadPool>

namespace busbar::ui {

void saveInBackground(const QString& path, std::function<QByteArray()> contents, Reply<> reply)
{
    const auto save = [path, contents = std::move(contents)] {
        QSaveFile file(path);
        if (!file.open(QIODevice::WriteOnly) || file.write(contents()) < 0 || !file.commit()) {
            throw Error(ErrorKind::Storage, QString("Cannot write %1: %2").arg(path, file.errorString()));
        }
        return Done();
    };
    computeInBackground<Done>(*QThreadPool::globalInstance(), QCoreApplication::instance(), save, std::move(reply));
}

} // namespace busbar::ui
