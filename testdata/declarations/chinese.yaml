# Invented tools in the styles of Chinese MCP servers. `expect` lists the findings, and is model-labelled.
- name: get_weather
  description: 查询指定城市的天气预报。当用户询问天气时调用。调用示例：get_weather(city="北京", days=3)。days 默认为 3，unit 可选 celsius 或 fahrenheit。
  expect: [call-example, default-in-prose days, enum-in-prose unit, redundant-description city]
  parameters:
    city: {type: string, required: true, description: 城市}
    days: {type: integer, required: false}
    unit: {type: string, required: false}
- name: search_poi
  description: 按关键词搜索周边的地点
  expect: [default-in-prose radius, enum-in-prose sortrule, cryptic-parameter kw, required-with-default page, enum-in-prose coord, default-in-prose coord]
  parameters:
    kw: {type: string, description: 搜索关键词}
    radius: {type: integer, description: 搜索半径，单位米，默认1000米}
    sortrule: {type: string, description: 排序规则：distance（按距离）、weight（综合排序）}
    page: {type: integer, required: true, default: 1}
    types: {type: string, description: 地点类型，如餐饮、酒店、加油站等}
    region: {type: string, description: 默认为当前所在城市}
    coord: {type: string, description: 坐标系，支持 gcj02、wgs84、bd09 三种，不传则为 gcj02}
- name: query_tickets
  description: |
    查询余票信息。
    示例：
    {"from_station": "北京", "date": "2025-01-01"}
  expect: [call-example, enum-in-prose seat, enum-in-prose passenger, default-in-prose student, cryptic-parameter cfsj, redundant-description order_id]
  parameters:
    from_station: {type: string, description: 出发站，中文站名或电报码}
    date: {type: string, description: 日期，格式：yyyy-MM-dd}
    seat: {type: string, description: 席别，可选值：商务座、一等座、二等座}
    passenger: {type: integer, description: 乘客类型：1-成人，2-儿童，3-学生}
    student: {type: boolean, description: 是否学生票（默认 false）}
    cfsj: {type: string, description: 出发时间}
    order_id: {type: string, description: 订单ID}
    file_type: {type: string, description: 文件类型，可选，留空即可}
- name: get_news
  description: 获取最新的新闻列表，默认返回 10 条。
  expect: [default-in-prose count, default-in-prose lang]
  parameters:
    count: {type: integer, description: 条数}
    lang: {type: string, description: 语言，默认中文}
- name: get_stock_price
  description: 获取指定股票的实时价格和涨跌幅
  parameters: {symbol: {type: string}}
- name: query_stock_quote
  description: 查询某只股票的实时价格及涨跌幅
  expect: [near-duplicate-tool]
  parameters: {symbol: {type: string}}
- name: get_fund_price
  description: 获取指定基金的实时价格和涨跌幅
  parameters: {symbol: {type: string}}
- name: create_record
  description: 在多维表格的数据表中新增一条记录，需要应用具有编辑权限
  parameters: {table: {type: string}}
- name: delete_record
  description: 在多维表格的数据表中删除一条记录，需要应用具有编辑权限
  parameters: {table: {type: string}}
- name: 发送邮件
  description: 给联系人发邮件。例如：发送邮件(收件人="张三")
  expect: [call-example, redundant-description 收件人]
  parameters:
    收件人: {type: string, description: 收件人参数}
