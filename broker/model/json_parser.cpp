#include "model/json_parser.h"

#include <QRegularExpression>

#include <deque>
#include <set>

namespace busbar {
namespace {

[[noreturn]] void refuseJson(const QString& cause)
{
    throw Error(ErrorKind::InvalidArgument, "This is not valid JSON: " + cause + '.');
}

/// The library's own builder searches an object for each new key, copies all its members whenever it grows, and lets a
/// repeated key replace the first. This one makes each object once it is complete.
class DocumentBuilder final : public Json::json_sax_t {
public:
    explicit DocumentBuilder(MemberCheck check = {}) : m_check(std::move(check)) {}

    Json build(QByteArrayView text)
    {
        Json::sax_parse(text.begin(), text.end(), this, Json::input_format_t::json, true, true);
        return std::move(m_levels.front().values.front());
    }

    bool null() override { return addScalar(nullptr); }
    bool boolean(bool flag) override { return addScalar(flag); }
    bool number_integer(number_integer_t number) override { return addScalar(number); }
    bool number_unsigned(number_unsigned_t number) override { return addScalar(number); }
    bool number_float(number_float_t number, const string_t&) override { return addScalar(number); }
    bool string(string_t& text) override { return addScalar(std::move(text)); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return enter(Json::value_t::object); }
    bool start_array(std::size_t) override { return enter(Json::value_t::array); }
    bool end_array() override { return leaveWith(std::move(m_levels.back().values)); }

    bool key(string_t& name) override
    {
        Level& level = m_levels.back();
        if (!level.seen.insert(name).second) {
            refuseJson(QString("the key '%1' appears twice in one object").arg(QString::fromStdString(name).left(80)));
        }
        if (level.seen.size() > maxJsonKeys) {
            refuseJson(QString("an object has more than %1 keys").arg(maxJsonKeys));
        }
        level.keys.push_back(std::move(name));
        return true;
    }

    bool end_object() override
    {
        Level& level = m_levels.back();
        Json::object_t members;
        members.reserve(level.keys.size());
        for (std::size_t index = 0; index < level.keys.size(); ++index) {
            members.emplace_back(std::move(level.keys[index]), std::move(level.values[index]));
        }
        return leaveWith(std::move(members));
    }

    bool parse_error(std::size_t, const std::string&, const Json::exception& error) override
    {
        static const QRegularExpression libraryPrefix(R"(\A\[.*?\] (parse error )?)");
        refuseJson(QString::fromUtf8(error.what()).remove(libraryPrefix).left(300));
    }

private:
    struct Level {
        Json::array_t values;
        std::vector<std::string> keys;
        std::set<std::string> seen;
    };

    void startValue(Json::value_t type)
    {
        if (++m_valueCount > maxJsonValues) {
            refuseJson(QString("it has more than %1 values").arg(maxJsonValues));
        }
        if (m_check && m_levels.size() == 1 && type != Json::value_t::object) {
            throw Error(ErrorKind::InvalidArgument, "It is not an object.");
        }
        if (m_check && m_levels.size() == 2) {
            m_check(m_levels.back().keys.back(), type == Json::value_t::object || type == Json::value_t::array);
        }
    }

    bool addScalar(Json value)
    {
        startValue(value.type());
        m_levels.back().values.push_back(std::move(value));
        return true;
    }

    bool enter(Json::value_t type)
    {
        startValue(type);
        if (m_levels.size() > maxJsonDepth) {
            refuseJson(QString("it is nested more than %1 deep").arg(maxJsonDepth));
        }
        m_levels.emplace_back();
        return true;
    }

    bool leaveWith(Json value)
    {
        m_levels.pop_back();
        m_levels.back().values.push_back(std::move(value));
        return true;
    }

    MemberCheck m_check;
    std::deque<Level> m_levels = std::deque<Level>(1); ///< The first holds the document.
    std::size_t m_valueCount = 0;
};

} // namespace

Json parseJson(QByteArrayView text)
{
    return DocumentBuilder().build(text);
}

Json parseJsonObject(QByteArrayView text, const MemberCheck& check)
{
    return DocumentBuilder(check).build(text);
}

} // namespace busbar
