#include "ui/widgets/background.h"

#include <QSaveFile>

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
    inBackground<Done>(save, std::move(reply));
}

} // namespace busbar::ui
