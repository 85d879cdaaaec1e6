#pragma once

#include <QSqlDatabase>
#include <QSqlQuery>
#include <QVariant>

#include <functional>
#include <map>

namespace busbar::store {

/// A SQLite connection with prepared statements, whose failures are thrown as Error (Storage).
/// It belongs to the thread that made it.
class Database {
public:
    using Values = std::initializer_list<QVariant>;

    /// `file` may be `:memory:`.
    explicit Database(const QString& file);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    void run(const QString& sql, Values values = {});
    void forEachRow(const QString& sql, Values values, const std::function<void(const QSqlQuery&)>& visit);

    /// The first column of the only row; invalid if there is none.
    QVariant valueOf(const QString& sql, Values values = {});

    /// Commits if `work` returns, and rolls back if anything throws.
    void transaction(const std::function<void()>& work);

    [[noreturn]] void fail(const QString& cause) const;

private:
    QSqlQuery& prepared(const QString& sql);
    void close();

    QString m_file;
    QSqlDatabase m_connection;
    std::map<QString, QSqlQuery> m_statements;
};

} // namespace busbar::store
