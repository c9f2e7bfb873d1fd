# Invented tools whose descriptions are essays.
- name: get_weather
  description: |
    Get the weather forecast for a city. Use this when the user asks about the weather.

    Parameters:
    - city (string, required): The name of the city to get the forecast for, in English.
    - days (integer, optional): Number of days to forecast. Defaults to 3. Maximum is 14.
    - unit (string, optional): The temperature unit. Must be one of "celsius" or "fahrenheit". Defaults to "celsius".

    Examples:
    - get_weather(city="Paris") returns the forecast for Paris
    - get_weather(city="Tokyo", days=7) returns a week for Tokyo
    - User: "How hot is it in Austin?"
      get_weather(city="Austin", days=1, unit="fahrenheit")

    Never call it for dates in the past.
  parameters:
    type: object
    properties:
      city: {type: string, description: The name of the city (required).}
      days: {type: integer, maximum: 14, description: 'Number of days to forecast, defaults to 3.'}
      unit: {type: string, description: 'Temperature unit: "celsius" or "fahrenheit". Defaults to "celsius".'}
    required: [city]
- name: search_orders
  description: >-
    Search the orders of a customer. Call this only after the customer is verified.
    The customer_id parameter is required and specifies the customer whose orders to search.
    The status parameter is optional. It must be one of "open", "shipped" or "cancelled".
    The limit parameter is the maximum number of orders to return. It defaults to 20.
    If status is "cancelled", refunds are listed too.
    For example, search_orders(customer_id="C-1042", status="open") finds the open orders of that customer.
    Another example: search_orders(customer_id="C-77", status="shipped", limit=5).
  parameters:
    type: object
    properties:
      customer_id: {type: string, description: The customer ID.}
      status: {type: string, description: 'Optional. One of "open", "shipped" or "cancelled".'}
      limit: {type: integer, description: 'Maximum number of orders to return (optional, default: 20).'}
    required: [customer_id]
- name: query_trains
  description: |
    查询两个车站之间的火车余票。当用户询问火车票时调用。

    参数说明：
    - origin（字符串，必填）：出发车站的名称。
    - date（字符串，必填）：出发日期，格式为 YYYY-MM-DD，不能早于今天。
    - seat（字符串，可选）：席别，可选值：商务座、一等座、二等座，默认为二等座。
    - count（整数，可选）：返回的车次数量，默认为 10。

    调用示例：
    1. query_trains(origin="北京南", date="2025-01-01")
    2. query_trains(origin="上海虹桥", date="2025-02-10", seat="一等座", count=5)
    3. query_trains(origin="广州南", date="2025-03-08", seat="商务座")
  parameters:
    origin: {type: string, required: true, description: 出发车站的名称，必填}
    date: {type: string, required: true, description: 出发日期，格式为 YYYY-MM-DD}
    seat: {type: string, required: false, description: 席别，可选值：商务座、一等座、二等座}
    count: {type: integer, required: false, description: 返回的车次数量，默认为 10}
- name: get_air_quality
  description: 查询城市的空气质量。当用户询问雾霾时调用。参数 city 表示要查询的城市名称，必填。hours 表示预报的小时数，默认为 24，scale 可选 cn 或 us。例如：get_air_quality(city="北京", hours=12)。示例：get_air_quality(city="上海", hours=48, scale="us")。
  parameters:
    city: {type: string, required: true, description: 城市名称}
    hours: {type: integer, required: false, description: 预报的小时数，默认为 24}
    scale: {type: string, required: false}
