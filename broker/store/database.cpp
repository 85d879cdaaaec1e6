#include "store/database.h"

#include "model/error.h"

#include <QDir>
#include <QScopeGuard>
#include <QSqlError>
#include <QUuid>

namespace busbar::store {

Database::Database(const QString& file)
    : m_file(file), m_connection(QSqlDatabase::addDatabase("QSQLITE", QUuid::createUuid().toString()))
{
    m_connection.setDatabaseName(file);
    if (!m_connection.open()) {
        const QString cause = m_connection.lastError().text();
        close();
        fail(cause);
    }
}

Database::~Database()
{
    close();
}

void Database::run(const QString& sql, Values values)
{
    forEachRow(sql, values, [](const QSqlQuery&) {});
}

void Database::forEachRow(const QString& sql, Values values, const std::function<void(const QSqlQuery&)>& visit)
{
    QSqlQuery& query = prepared(sql);
    const auto release = qScopeGuard([&] {
        query.finish();
        for (int index = 0; index < std::ssize(values); ++index) {
            query.bindValue(index, {}); // A bound payload would stay in memory until the next run.
        }
    });
    for (int index = 0; const QVariant& value : values) {
        query.bindValue(index++, value);
    }
    query.exec();
    while (query.isActive() && query.isSelect() && query.next()) {
        visit(query);
    }
    if (const QSqlError error = query.lastError(); error.isValid()) {
        fail(error.databaseText());
    }
}

QVariant Database::valueOf(const QString& sql, Values values)
{
    QVariant value;
    forEachRow(sql, values, [&](const QSqlQuery& row) { value = row.value(0); });
    return value;
}

void Database::transaction(const std::function<void()>& work)
{
    run(QStringLiteral("BEGIN IMMEDIATE"));
    // After some failures SQLite has rolled back already, so the outcome of this is of no interest.
    auto rollBack = qScopeGuard([this] { m_connection.rollback(); });
    work();
    run(QStringLiteral("COMMIT"));
    rollBack.dismiss();
}

void Database::fail(const QString& cause) const
{
    throw Error(ErrorKind::Storage,
                QString("The store %1 cannot be used: %2.").arg(QDir::toNativeSeparators(m_file), cause));
}

QSqlQuery& Database::prepared(const QString& sql)
{
    if (const auto found = m_statements.find(sql); found != m_statements.end()) {
        return found->second;
    }
    QSqlQuery query(m_connection);
    query.setForwardOnly(true);
    if (!query.prepare(sql)) {
        fail(query.lastError().databaseText());
    }
    return m_statements.emplace(sql, std::move(query)).first->second;
}

void Database::close()
{
    m_statements.clear();
    const QString name = m_connection.connectionName();
    m_connection = {};
    QSqlDatabase::removeDatabase(name);
}

} // namespace busbar::store
