#pragma once

#include "model/json.h"

#include <QProcess>
#include <QTemporaryDir>

namespace busbar::test {

struct ProgramRun {
    int status = 0; ///< -1 if a signal ended it.
    QByteArray output;
    QByteArray errors;

    std::vector<Json> jsonLines() const;
};

/// The real `busbar` program, with an application data folder of its own and no BUSBAR_CONNECTION.
/// Whatever waits throws Error after a generous time. It is killed if it still runs when this is destroyed.
class Program {
public:
    Program();
    ~Program();
    Q_DISABLE_COPY_MOVE(Program)

    QProcess& process() { return m_process; }
    void setVariable(const QString& name, const QString& value);

    void start(const QStringList& arguments);
    ProgramRun finish();

    /// Starts `busbar serve --port 0` with these further arguments, and returns the Ready line's connection string.
    QString serve(const QStringList& arguments);

private:
    QTemporaryDir m_home;
    QProcess m_process;
};

ProgramRun runBusbar(const QStringList& arguments, const QByteArray& input = {});

} // namespace busbar::test
