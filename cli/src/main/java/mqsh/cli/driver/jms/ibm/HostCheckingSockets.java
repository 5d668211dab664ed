package mqsh.cli.driver.jms.ibm;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import mqsh.cli.driver.url.BrokerUrl;

/**
 * IBM's client checks a certificate's authority and not its host name. These sockets check both, against the name in the
 * URL: the client would pass the one that a reverse lookup gave.
 */
final class HostCheckingSockets extends SSLSocketFactory {
    private final SSLSocketFactory sockets;
    private final List<BrokerUrl.Host> hosts;

    HostCheckingSockets(SSLSocketFactory sockets, List<BrokerUrl.Host> hosts) {
        this.sockets = sockets;
        this.hosts = hosts;
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        SSLSocket secure = (SSLSocket) sockets.createSocket(plain, asTyped(plain.getInetAddress()), port, autoClose);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        return secure;
    }

    private String asTyped(InetAddress connected) throws IOException {
        for (BrokerUrl.Host host : hosts) {
            if (hosts.size() == 1
                    || List.of(InetAddress.getAllByName(host.name())).contains(connected)) {
                return host.name();
            }
        }
        return connected.getHostAddress();
    }

    private Socket over(Socket plain) throws IOException {
        return createSocket(plain, "", plain.getPort(), true);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return over(new Socket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return over(new Socket(host, port, local, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return over(new Socket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return over(new Socket(host, port, local, localPort));
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return sockets.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return sockets.getSupportedCipherSuites();
    }
}
